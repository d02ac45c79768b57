//! Internal. Playing a session: events in, pictures and sound out.
