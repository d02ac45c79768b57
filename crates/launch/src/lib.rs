//! Internal. From options and files to a session that is ready to run.
