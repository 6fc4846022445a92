//! The .NET SDK as child processes: compiler, build, test and restore.
