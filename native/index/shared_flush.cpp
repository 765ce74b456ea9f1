#include "index/shared_flush.h"

namespace rockchuck::index {
namespace {

using namespace std::chrono_literals;

// Writers that shared a flush tend to come back together, but one that slept through it needs this
// long to wake and take the role.
constexpr auto kCompanyWait = 100us;
// Longer than a quick flush, so that most waits end by being woken.
constexpr auto kLookAgain = 300us;
constexpr auto kLongestWait = 1ms;

} // namespace

bool SharedFlush::leave_to_next(Callback<void()> flush) {
  const Control& control = store_.control();
  const bool has_company = !control.is_published(control.handed_over);
  const bool expects_company = os::Clock::now() < std::exchange(company_until_, {});
  if (control.vacancy.has_listener() || (expects_company && !has_company)) return true;
  flush();
  if (has_company || control.vacancy.has_listener()) {
    company_until_ = os::Clock::now() + kCompanyWait;
  }
  return false;
}

void SharedFlush::await(Published state, uint64_t log) const {
  Control& control = store_.control();
  for (const os::Clock::time_point start = os::Clock::now();;) {
    const uint32_t heard = control.commit.listen();
    if (control.is_published(state)) return;
    const os::Clock::duration waited = os::Clock::now() - start;
    if (waited >= kLongestWait || (control.writer == 0 && waited >= kCompanyWait)) break;
    control.commit.wait(heard, kLookAgain);
  }
  store_.sync_log(log);
  for (Published now = control.published; now < state;) {
    if (control.published.compare_exchange_weak(now, state)) break;
  }
  control.commit.raise();
}

void SharedFlush::await_pending(const Manifest& manifest) const {
  const Published pending = store_.control().handed_over;
  if (pending.generation != manifest.generation || manifest.tail() == nullptr) return;
  store_.in_background([&] { await(pending, manifest.tail()->file); });
}

} // namespace rockchuck::index
