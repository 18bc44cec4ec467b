/* One key, a node and its peer, one Redis bucket (../promises.md, "Copies" and "Redis").
 * Claim: a read never returns a value older than the node's applied version,
 * although loads are slow, nodes skip parts of the log, sweepers repeat or
 * reorder work, and Redis evicts keys or falls back to an older snapshot.
 * Each BREAK_* flag removes one rule; the claim must then fail. */
#define VERSIONS 3
#define WRITES   2

byte db;                     /* the row's value: its number of commits */
byte head;                   /* newest version in the log */
byte upto[VERSIONS + 1];     /* commits announced up to each version */
byte changed[VERSIONS + 1];  /* newest version <= v that invalidates the key */

byte applied, invalidated, l1;
bool inL1;

bool inL2, marked, savedInL2, savedMarked;
byte snapshots, l2, l2AsOf, since, through, savedL2, savedAsOf, savedSince, savedThrough;

active proctype database() {
end: do
  :: d_step { db < WRITES -> db++ }
  :: d_step { head < VERSIONS ->
       head++; upto[head] = db;
       changed[head] = (upto[head] > upto[head - 1] -> head : changed[head - 1]) }
  od
}

active proctype follower() {
  byte v;
end: do
  :: atomic { applied < head -> v = applied + 1;
#ifdef BREAK_APPLY_ORDER
       applied = v;
#endif
       invalidated = (changed[v] == v -> v : invalidated) }
     d_step { if :: changed[v] == v -> inL1 = false; l1 = 0 :: else fi }
     d_step { applied = v; v = 0 }
  :: d_step { applied < head ->   /* joins, or finds a gap */
#ifndef BREAK_GAP_FLOOR
       invalidated = head;
#endif
       inL1 = false; l1 = 0; applied = head }
  od
}

inline admit() {
  d_step {
    if
#ifdef BREAK_L1_ADMISSION
    :: true -> l1 = value; inL1 = true
#else
    :: asOf >= invalidated -> l1 = value; inL1 = true
    :: else
#endif
    fi }
}

inline fill() {
  d_step {
    if
#ifdef BREAK_LATE_FILL
    :: true -> inL2 = true; l2 = value; l2AsOf = asOf
#else
    :: !marked || asOf >= through -> inL2 = true; l2 = value; l2AsOf = asOf
    :: else
#endif
    fi;
    value = 0; asOf = 0 }
}

/* Any other node, ahead or behind, with a load of its own on the way to Redis. */
active proctype peer() {
  byte value, asOf;
end: do
  :: atomic { asOf = head; value = upto[head] }; fill()
  od
}

active proctype reader() {
  byte owed, value, asOf;
  bool found;
end: do
  :: d_step { inL1 -> assert(l1 >= upto[applied]); inL1 = false; l1 = 0 }
  :: d_step { !inL1 -> owed = upto[applied]; found = inL2; value = l2; asOf = l2AsOf;
       if
#ifdef BREAK_SINCE
       :: found && marked && through > asOf -> asOf = through
#else
       :: found && marked && asOf >= since && through > asOf -> asOf = through
#endif
       :: else
       fi }
     if
#ifdef BREAK_L2_CHECK
     :: d_step { found ->
#else
     :: d_step { found && asOf >= invalidated ->
#endif
          assert(value >= owed); found = false; owed = 0 }
        admit()
     :: d_step { true -> found = false; owed = 0; asOf = applied; value = 0 }
        value = db;
#ifdef BREAK_STAMP_FIRST
        asOf = applied;
#endif
        admit();
        d_step { asOf = (invalidated <= asOf -> applied : asOf) }
        fill()
     fi;
     d_step { value = 0; asOf = 0 }
  od
}

/* One script call that carries the invalidations of versions (from, to]. */
inline sweep(from, to) {
  d_step { to <= head && (!marked || to > through) ->
    if
#ifdef BREAK_CONTIGUITY
    :: marked ->
#else
    :: marked && from <= through ->
#endif
       if :: inL2 && changed[to] > from && l2AsOf < changed[to] -> inL2 = false; l2 = 0; l2AsOf = 0
          :: else
       fi
    :: else -> marked = true; since = to
    fi;
    through = to }
}

active proctype redis() {
end: do
  :: sweep(0, 1) :: sweep(0, 2) :: sweep(1, 2) :: sweep(0, 3) :: sweep(1, 3) :: sweep(2, 3)
  :: d_step { inL2 -> inL2 = false; l2 = 0; l2AsOf = 0 }
  :: d_step { marked -> marked = false; since = 0; through = 0 }
  :: d_step { snapshots == 0 -> snapshots = 1; savedInL2 = inL2; savedL2 = l2; savedAsOf = l2AsOf;
              savedMarked = marked; savedSince = since; savedThrough = through }
  :: d_step { snapshots == 1 -> snapshots = 2; inL2 = savedInL2; l2 = savedL2; l2AsOf = savedAsOf;
              marked = savedMarked; since = savedSince; through = savedThrough;
              savedInL2 = false; savedL2 = 0; savedAsOf = 0;
              savedMarked = false; savedSince = 0; savedThrough = 0 }
  od
}
