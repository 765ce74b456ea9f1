// What crosses between the wrapper and the core; lib/ holds the same numbers.
//
// A request and a reply are each a stream of doubles beside a stream of UTF-16 units.
//   string    its length among the numbers, its units in the text
//   x?        0, or 1 and then x
//   x*        a count, and then that many x
//   key       (0 number | 1 string)*
//   value     a ValueTag, and then its string, string*, number or epoch milliseconds
//   entry     key? (string value)* (string*)?       key, fields, labels
//   document  id key (string value)* string*        a key of no parts is no key
// A request begins with its Op, its handle, and a ticket (0 unless submitted).
#pragma once

#include <cstdint>

namespace rockchuck::wire {

enum class Op : uint8_t {
  // Without a handle.
  open = 0,    // path relaxed mustExist readOnly temporary lockTimeoutMs defaultFields:(string*)?
               //   store:flag? keywords:(string*)? foldAccents:flag? -> handle
  exists = 1,  // path -> flag
  destroy = 2, // path ->
  has_tokens = 3, // string -> flag

  close = 4,  // -> ; commits submitted writes first, and answers every other ticket
  cancel = 5, // ticket -> ; a changed, compact, backup or verify then fails with ABORTED

  // Reads. search, count, page and label_counts may also be submitted.
  search = 6, // query limit oldest after before -> id*      (Infinity: no limit or bound)
  count = 7,  // query distinct:string? -> count
  page = 8,   // query limit oldest cursor:string? orderBy:string? collapse:string?
              //   snippet:string? -> (document, with snippet: string (start end)*)* next:string?
  label_counts = 9, // query? -> (string count)*                   (sorted, none zero)
  get = 10,         // id -> document?
  labels_of = 11,   // id -> (string*)?
  id_of = 12,       // key -> id or 0
  scan = 13,        // prefix:key from:key? to:key? reverse limit resumeAfter:key? -> (key id)*
  get_meta = 14,    // string -> string?
  highlight = 15,   // query field text -> (start end)*
  analyze = 16,     // string -> string*
  state = 17,       // -> size version lastId
  stats = 18,       // -> documents deleted segments unsealedSegments bytes format handles store
  //   foldAccents kernels:string (name kind)*    (0 text 1 number 2 date 3 keyword)
  hold_snapshot = 19,    // -> ; nests
  release_snapshot = 20, // ->

  // Between begin and commit or abort, writes join that transaction, and one that fails changes
  // nothing in it, but for `add`, after which abort is due if it had several entries. Otherwise
  // each write is a commit, and may be submitted.
  begin = 21,
  commit = 22, // ends the transaction even if it fails
  abort = 23,
  add = 24,          // ifAbsent entry* -> id*
  remove = 25,       // id -> flag
  remove_where = 26, // query -> count
  set_label = 27,    // id label flag ->
  relabel = 28,      // query add:string* remove:string* -> count
  set_meta = 29,     // name text ->

  // Only submitted.
  changed = 30, // version -> version
  compact = 31,
  backup = 32, // path
  verify = 33,

  own_writes = 34, // a get, labels_of, id_of or get_meta that sees the open transaction's writes
};

enum class ValueTag : uint8_t { string = 0, strings = 1, number = 2, date = 3 };

// A query is a tree in prefix order. Words take their field from the nearest enclosing `field`,
// else from the nearest `defaults`, else from the handle's default fields.
enum class Node : uint8_t {
  none = 0,
  all = 1,
  conjunction = 2, // query*
  disjunction = 3, // query*
  negation = 4,    // query
  label = 5,       // string
  word = 6,        // WordFlags string; with `numeric`, then: numberFrom numberTo dateFrom dateTo
  field = 7,       // name UnknownField query; with `text`, the query is followed by another
  present = 8,     // the enclosing field has a value; everything, outside a field
  range = 9,       // kind from to: of the enclosing field, which must be a number (1), a date (2)
                   //   or either (0)
  key = 10,        // prefix:key from:key? to:key?
  defaults = 11,   // string* query
  typed = 12,      // query: matches nothing if all its words are dropped
};

enum WordFlags : uint8_t {
  prefix = 1,
  // How the word reads in a number or date field: from <= x < to, NaN where it does not.
  numeric = 2,
  // In a text field, a word with no tokens is dropped instead of matching nothing...
  droppable = 4,
  // ...or is a PARSE error. Its offset follows the word's other numbers.
  strict = 8,
};

// What a `field` node means when the index has no such field. remove_where and relabel refuse it.
enum class UnknownField : uint8_t {
  nothing = 0,
  text = 1, // the second query, in the enclosing scope
  word = 2, // the name as a droppable word, and the query, both in the enclosing scope
};

// The `kind` given to the wrapper's listener, with a ticket.
enum class Event : uint8_t {
  done = 0,     // the reply
  failed = 1,   // code:string message:string
  progress = 2, // done total
  warning = 3,  // code:string message:string, with no ticket: background work has failed
};

} // namespace rockchuck::wire
