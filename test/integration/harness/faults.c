// Preloaded into a process, this numbers the file and lock calls that the addon makes to the C
// library, and spoils the ones that a plan names. Node's own calls pass untouched. The plan is a
// file that the test rewrites while the process runs; faults.js has the other side of its layout.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum Action { kNone, kKillBefore, kKillAfter, kStop, kFail, kFakeFileSystem, kDelay };
enum Kind { kOpen = 1, kRead = 2, kWrite = 4, kSync = 8, kName = 16, kLock = 32, kRwlock = 64 };

static struct {
  int32_t action;
  int32_t kinds; // only these are numbered
  int32_t first;
  int32_t last;
  int32_t code; // an errno, a file system's type, or microseconds of delay
  _Atomic int32_t calls;
  char spoiled[32]; // the name of the latest
}* plan;

// Every argument and result of these calls travels in an integer register on x86-64 and arm64, so
// one signature serves them all.
typedef long (*Call)(long, long, long, long, long, long);

__attribute__((constructor)) static void map_plan(void) {
  const long file = syscall(SYS_openat, -1, getenv("FAULT_PLAN"), 2 /* O_RDWR */);
  plan = (void*)syscall(SYS_mmap, NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0L);
  syscall(SYS_close, file);
}

static int is_addon_holding(struct dl_phdr_info* library, size_t size, void* address) {
  if (!strstr(library->dlpi_name, ".node")) return 0;
  for (int i = 0; i < library->dlpi_phnum; ++i) {
    const ElfW(Phdr)* part = &library->dlpi_phdr[i];
    if ((uintptr_t)address - library->dlpi_addr - part->p_vaddr < part->p_memsz) return 1;
  }
  return 0;
}

static enum Action action_for(const char* name, enum Kind kind, void* caller) {
  if (plan == NULL || (plan->kinds & kind) == 0) return kNone;
  if (!dl_iterate_phdr(is_addon_holding, caller)) return kNone;
  const int32_t number = plan->calls++;
  if (number < plan->first || number > plan->last) return kNone;
  strncpy(plan->spoiled, name, sizeof plan->spoiled - 1);
  return plan->action;
}

static long intercept(const char* name, enum Kind kind, void* caller, Call real, const long* a) {
  const enum Action action = action_for(name, kind, caller);
  const int is_cut_off = action == kKillBefore || action == kFail;
  if (is_cut_off && strstr(name, "pwrite")) real(a[0], a[1], a[2] / 2, a[3], 0, 0);
  if (action == kKillBefore) raise(SIGKILL);
  if (action == kStop) raise(SIGSTOP);
  if (action == kDelay) usleep((useconds_t)plan->code);
  if (action == kFail) {
    errno = plan->code;
    return -1;
  }
  const long result = real(a[0], a[1], a[2], a[3], a[4], a[5]);
  if (action == kKillAfter) raise(SIGKILL);
  if (action == kFakeFileSystem && strstr(name, "fstatfs")) *(long*)a[1] = (uint32_t)plan->code;
  return result;
}

#define INTERCEPT(name, kind)                                                                      \
  long intercept_##name(long, long, long, long, long, long) __asm__(#name);                        \
  long intercept_##name(long a, long b, long c, long d, long e, long f) {                          \
    static _Atomic Call real;                                                                      \
    if (real == NULL) real = (Call)dlsym(RTLD_NEXT, #name);                                        \
    return intercept(#name, kind, __builtin_return_address(0), real, (long[]){a, b, c, d, e, f});  \
  }
#define INTERCEPT_BOTH_WIDTHS(name, kind) INTERCEPT(name, kind) INTERCEPT(name##64, kind)

INTERCEPT_BOTH_WIDTHS(openat, kOpen)
INTERCEPT_BOTH_WIDTHS(fstatfs, kRead)
INTERCEPT_BOTH_WIDTHS(pread, kRead)
INTERCEPT_BOTH_WIDTHS(mmap, kRead)
INTERCEPT_BOTH_WIDTHS(pwrite, kWrite)
INTERCEPT_BOTH_WIDTHS(fallocate, kWrite)
INTERCEPT_BOTH_WIDTHS(ftruncate, kWrite)
INTERCEPT(fdatasync, kSync)
INTERCEPT(fsync, kSync)
INTERCEPT(mkdir, kName)
INTERCEPT(renameat, kName)
INTERCEPT(unlinkat, kName)
INTERCEPT_BOTH_WIDTHS(fcntl, kLock)
INTERCEPT(flock, kLock)
INTERCEPT(pthread_rwlock_init, kRwlock)
INTERCEPT(pthread_rwlock_tryrdlock, kRwlock)
INTERCEPT(pthread_rwlock_trywrlock, kRwlock)
INTERCEPT(pthread_rwlock_unlock, kRwlock)
