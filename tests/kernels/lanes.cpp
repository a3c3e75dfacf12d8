// The fibers behind team.cuh's `lane` and `gather`. Compile this file without sanitizers: they would clear a
// stack's red zones at every switch. `swapcontext` does that too, and makes a system call besides.
#include "lanes.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

extern "C" __attribute__((weak)) void __sanitizer_start_switch_fiber(void**, const void*, size_t);
extern "C" __attribute__((weak)) void __sanitizer_finish_switch_fiber(void*, const void**, size_t*);
extern "C" __attribute__((weak)) void __sanitizer_print_stack_trace();

namespace {

constexpr int HOST = LANES;    // the caller of run_team
constexpr int FINISHED = 0;    // in place of a line number
constexpr size_t STACK = 1 << 20;
constexpr size_t STAGGER = 1088;  // keeps the stacks' tops out of one another's cache sets

struct Fiber {
    void* registers[5];
    const void* stack;
    size_t stack_size;
    void* fake_stack;
} fibers[LANES + 1];

const std::function<void()>* body;
int running = HOST, left;  // this fiber, and the one that switched to it
int order[LANES], turn, lines[LANES];
u64 brought[2][LANES];  // a lane may reach the next primitive before the others have read this one's values
int phase;
u64 shuffler;

void shuffle() {
    for (int i = 1; i < LANES; i++) {
        shuffler = shuffler * 6364136223846793005ULL + 1442695040888963407ULL;
        std::swap(order[i], order[(shuffler >> 32) * (i + 1) >> 32]);
    }
    turn = 0;
}

void arrive() {
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(fibers[running].fake_stack, &fibers[left].stack, &fibers[left].stack_size);
}

[[noreturn]] void lane_main();

// A function may not hold both __builtin_setjmp and __builtin_longjmp.
__attribute__((noinline)) void resume(Fiber& fiber) {
    if (fiber.registers[0]) __builtin_longjmp(fiber.registers, 1);
    static ucontext_t start;
    getcontext(&start);
    start.uc_stack = {const_cast<void*>(fiber.stack), 0, fiber.stack_size};
    makecontext(&start, lane_main, 0);
    setcontext(&start);
}

__attribute__((noinline)) void switch_to(int next) {
    if (next == running) return;
    left = std::exchange(running, next);
    if (__builtin_setjmp(fibers[left].registers)) return arrive();
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(&fibers[left].fake_stack, fibers[running].stack, fibers[running].stack_size);
    resume(fibers[running]);
}

void lane_main() {
    for (arrive();; gather(0, FINISHED)) (*body)();
}

void check_convergence() {
    for (int other = 0; other < LANES; other++) {
        if (lines[other] == lines[running]) continue;
        fprintf(stderr, "divergent primitive: lane %d is at line %d and lane %d at line %d (%d is the kernel's end)\n",
                running, lines[running], other, lines[other], FINISHED);
        if (__sanitizer_print_stack_trace) __sanitizer_print_stack_trace();
        _Exit(1);
    }
}

}  // namespace

int lane() { return running; }

const u64* gather(u64 value, int line) {
    u64* values = brought[phase];
    values[running] = value, lines[running] = line;
    bool last = ++turn == LANES;
    if (last) check_convergence(), shuffle(), phase ^= 1;
    switch_to(last && line == FINISHED ? HOST : order[turn]);
    return values;
}

void run_team(u64 seed, const std::function<void()>& team_body) {
    for (int i = 0; i < LANES; i++) {
        order[i] = i;
        if (fibers[i].stack) continue;
        fibers[i].stack = mmap(nullptr, STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        fibers[i].stack_size = STACK - i * STAGGER;
    }
    body = &team_body, shuffler = seed;
    shuffle();
    switch_to(order[0]);
}
