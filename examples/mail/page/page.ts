// The page. Mail text enters it only as text nodes, never as HTML.
import type { Snippet } from 'rockchuck';
import type { Conversation, Listing, Thread } from '../server/mailbox.js';

const PAGE_SIZE = 50;
const FOLDERS = ['inbox', 'starred', 'snoozed', '', 'spam'];
const SNOOZES = { '5 seconds': 5, '1 hour': 3600, '1 day': 86_400 };

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const search = byId('search') as HTMLInputElement;
const view = { label: 'inbox', limit: PAGE_SIZE, thread: '' };

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function button(
  className: string,
  onclick: () => void,
  ...children: (Node | string)[]
): HTMLElement {
  return Object.assign(element('button', className, ...children), { onclick });
}

function marked(tag: string, className: string, { text, ranges }: Snippet): HTMLElement {
  const made = element(tag, className);
  let at = 0;
  for (const [start, end] of ranges) {
    made.append(text.slice(at, start), element('mark', '', text.slice(start, end)));
    at = end;
  }
  made.append(text.slice(at));
  return made;
}

/** A request that a worker took to its grave is sent again, and reaches another. */
async function request<T>(
  method: string,
  path: string,
  parameters: Record<string, string>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await fetch(`${path}?${new URLSearchParams(parameters)}`, {
        method,
        signal: AbortSignal.timeout(3000),
      });
      if (!response.ok) throw new Error((await response.text()) || response.statusText);
      return await response.json();
    } catch (error) {
      if (attempt === 4) throw error;
      await new Promise((resolve) => setTimeout(resolve, 100 * attempt));
    }
  }
}

function showError(error: Error): void {
  byId('status').textContent = `That failed: ${error.message}`;
}

/** The page is not touched here: the commit comes back as an event, in this tab as in the others. */
function act(thread: string, action: string, seconds = 0): void {
  request('POST', '/act', { thread, action, seconds: `${seconds}` }).catch(showError);
}

function show(change: Partial<typeof view>): void {
  Object.assign(view, change);
  void refresh();
}

function time(date: string | undefined, timeStyle?: 'short'): HTMLElement {
  return element(
    'time',
    '',
    date ? new Date(date).toLocaleString(undefined, { dateStyle: 'medium', timeStyle }) : '',
  );
}

function labelLink(label: string, unread: number): HTMLElement {
  const className = `${FOLDERS.includes(label) ? 'folder' : 'tag'} ${label === view.label ? 'current' : ''}`;
  const count = element('b', 'count', unread > 0 ? `${unread}` : '');
  return button(
    className,
    () => show({ label, limit: PAGE_SIZE }),
    element('span', '', label || 'all mail'),
    count,
  );
}

function row({ thread, from, date, subject, body, size, labels }: Conversation): HTMLElement {
  const has = (label: string): boolean => labels.includes(label);
  const open = (): void => {
    show({ thread });
    if (has('unread')) act(thread, 'read');
  };
  const star = button(
    'star',
    () => act(thread, has('starred') ? 'unstar' : 'star'),
    has('starred') ? '★' : '☆',
  );
  Object.assign(star, { ariaLabel: 'Star', ariaPressed: `${has('starred')}` });
  const sender = element(
    'span',
    'from',
    from.replace(/ <.*/, ''),
    element('small', '', size > 1 ? `${size}` : ''),
  );
  const summary = button(
    'summary',
    open,
    sender,
    time(date),
    marked('span', 'subject', subject),
    marked('span', 'snippet', body),
  );
  return element(
    'li',
    `${has('unread') ? 'unread' : ''} ${thread === view.thread ? 'current' : ''}`,
    star,
    summary,
  );
}

function conversation({ mails, labels }: Thread): HTMLElement[] {
  const [first] = mails;
  if (!first) return [element('p', 'empty', 'Choose a conversation')];
  const inInbox = labels.includes('inbox');
  const tools = element(
    'div',
    'tools',
    button(
      'tool',
      () => act(first.thread, inInbox ? 'archive' : 'restore'),
      inInbox ? 'Archive' : 'Move to inbox',
    ),
    element('span', '', 'Snooze for'),
    ...Object.entries(SNOOZES).map(([name, seconds]) =>
      button('tool', () => act(first.thread, 'snooze', seconds), name),
    ),
  );
  const tags = labels.map((label) => element('span', 'chip', label));
  return [
    element('header', '', marked('h2', '', first.subject), element('div', '', ...tags), tools),
    ...mails.map(({ from, date, body }) =>
      element('article', '', element('b', '', from), time(date, 'short'), marked('pre', '', body)),
    ),
  ];
}

let refreshing = false;
let stale = false;

/** One refresh at a time, so that answers cannot overtake each other however fast the typing. */
async function refresh(): Promise<void> {
  stale = true;
  if (refreshing) return;
  refreshing = true;
  while (stale) {
    stale = false;
    await render().catch(showError);
  }
  refreshing = false;
}

async function render(): Promise<void> {
  const { label, limit, thread } = view;
  const q = search.value;
  const [listing, opened] = await Promise.all([
    request<Listing>('GET', '/list', { q, label, limit: `${limit}` }),
    thread ? request<Thread>('GET', '/thread', { q, thread }) : { mails: [], labels: [] },
  ]);
  const { conversations, total, milliseconds, worker } = listing;
  const unread = new Map(listing.unread);
  const names = new Set([...FOLDERS, ...unread.keys()]);
  update(
    'labels',
    [...names].map((name) => labelLink(name, unread.get(name) ?? 0)),
  );
  update('list', conversations.map(row), conversations.map((each) => each.thread).join());
  if (byId('thread').dataset.identity !== thread) byId('thread').scrollTop = 0;
  update('thread', conversation(opened), thread);
  byId('more').hidden = conversations.length === total;
  byId('status').textContent =
    `${total.toLocaleString()} conversation${total === 1 ? '' : 's'} · ${milliseconds.toFixed(1)} ms · worker ${worker}`;
}

/** Leaves a part alone if it has not changed, which keeps the reader's selection and focus. */
function update(id: string, children: HTMLElement[], identity = ''): void {
  const part = byId(id);
  const same = part.dataset.identity === identity && part.children.length === children.length;
  part.dataset.identity = identity;
  if (!same) part.replaceChildren(...children);
  else
    for (const [at, child] of children.entries())
      if (!child.isEqualNode(part.children[at] ?? null)) part.children[at]?.replaceWith(child);
}

search.oninput = () => show({ limit: PAGE_SIZE });
byId('more').onclick = () => show({ limit: view.limit + PAGE_SIZE });
// The browser reconnects by itself, and each connection opens with an event, so no change is missed.
new EventSource('/changes').onmessage = refresh;
search.focus();
