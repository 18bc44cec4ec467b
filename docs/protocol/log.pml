/* Two publishers, the outbox, Kafka and one node (../promises.md, "The log" and "Freshness").
 * Claim: once a node has applied a version above the counter it read, it has
 * applied every write committed before that read, although publishers stall
 * at any step, take over from each other, and records get lost or arrive late.
 * Each BREAK_* flag removes one rule; the claim must then fail. */
#define VERSIONS 4

byte committed, outbox;      /* sets of writes, one bit each */
byte counter, published;     /* the log's row in the database */
chan kafka = [VERSIONS] of { byte, byte, byte };  /* version, previous, writes */

active proctype writers() {
end: do
  :: d_step { !(committed & 1) -> committed = committed | 1; outbox = outbox | 1 }
  :: d_step { !(committed & 2) -> committed = committed | 2; outbox = outbox | 2 }
  od
}

active [2] proctype publisher() {
  byte version, previous, rows;
end: do
  :: d_step { counter < VERSIONS -> counter++; version = counter; previous = published }  /* takes over */
     do
     :: counter != version -> break
#ifdef BREAK_SNAPSHOT_CHECK
     :: rows = outbox;
#else
     :: d_step { counter == version -> rows = outbox };
#endif
#ifdef BREAK_ACK_FIRST
        if :: kafka ! version, previous, rows :: skip fi;
#else
        if :: kafka ! version, previous, rows :: break fi;
#endif
        if
#ifdef BREAK_FENCE
        :: d_step { counter != version -> outbox = outbox & ~rows }; break
#endif
        :: d_step { counter == version && counter < VERSIONS ->
#ifndef BREAK_ACK_FIRST
             published = version; previous = version;
#endif
             counter++; version = counter };
           if :: atomic { outbox = outbox & ~rows; rows = 0 } :: break fi
        :: break
        fi
     od;
     atomic { version = 0; previous = 0; rows = 0 }
  od
}

byte applied, seen;

active proctype follower() {
  byte version, previous, rows;
end: do
  :: atomic { kafka ? version, previous, rows;
       if
       :: version <= applied
       :: else ->
#ifndef BREAK_GAP
          if :: previous > applied -> seen = committed :: else fi;  /* drops every copy */
#endif
          seen = seen | rows; applied = version
       fi;
       version = 0; previous = 0; rows = 0 }
  :: kafka ? _, _, _   /* lost to retention or truncation */
  od
}

active proctype prover() {
  byte owed, read;
  owed = committed;
  read = counter;
#ifdef BREAK_BARRIER
end: applied >= read;
#else
end: applied > read;
#endif
  assert((seen & owed) == owed)
}
