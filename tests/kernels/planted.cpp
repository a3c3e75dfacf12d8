// A sound kernel and copies of it with one fault each, to show what the emulation catches.
// The sound one has each team write 31, 30, ... 0 to its row of `order`.
#include "launcher.h"

struct Scratch {
    int values[LANES];
    int after;
};

static int* row(const State& state, int team) { return state.tours.order + team * LANES; }

static void sound(const State& state, Scratch& scratch, int team) {
    scratch.values[lane()] = lane();
    sync();
    row(state, team)[lane()] = scratch.values[LANES - 1 - lane()];
}

// Lanes in their natural order would get away with this one.
static void missing_sync(const State& state, Scratch& scratch, int team) {
    if (lane() == 0) scratch.after = LANES - 1;
    row(state, team)[lane()] = scratch.after - lane();
}

// A scratch of zeros would hide this one.
static void unset_scratch(const State& state, Scratch& scratch, int team) {
    row(state, team)[lane()] = (LANES - 1 - lane()) ^ scratch.after;
}

// Teams in their natural order would get away with this one.
static void reads_another_team(const State& state, Scratch& scratch, int team) {
    if (team == 0) return sound(state, scratch, team);
    row(state, team)[lane()] = row(state, team - 1)[lane()];
}

static void divergent_primitive(const State&, Scratch&, int) {
    if (lane() % 2) sync();
    else ballot(true);
}

static void early_return(const State& state, Scratch& scratch, int team) {
    if (lane() != 5) sound(state, scratch, team);
}

static void array_overrun(const State& state, Scratch&, int team) { row(state, team)[lane() + 1] = 0; }

static void scratch_overrun(const State&, Scratch& scratch, int) { scratch.values[lane() + 1] = 0; }

static void stack_overrun(const State& state, Scratch&, int team) {
    int values[LANES] = {};
    int* volatile hidden = values;  // from the bounds check
    sync();
    row(state, team)[lane()] = hidden[lane() + 1];
}

// A GPU saturates where a CPU wraps.
static void cast_overflow(const State& state, Scratch&, int team) { row(state, team)[lane()] = int(1e9 * lane()); }

ENTRY(sound, Scratch)
ENTRY(missing_sync, Scratch)
ENTRY(unset_scratch, Scratch)
ENTRY(reads_another_team, Scratch)
ENTRY(divergent_primitive, Scratch)
ENTRY(early_return, Scratch)
ENTRY(array_overrun, Scratch)
ENTRY(scratch_overrun, Scratch)
ENTRY(stack_overrun, Scratch)
ENTRY(cast_overflow, Scratch)
