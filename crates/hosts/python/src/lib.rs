//! The compiled half of the Python package, `pacboard._core`.
//!
//! It never calls Python code. A run returns to the package's own loop for each hook, and many times
//! a second besides. So a hook is free to use its board, and Ctrl-C needs no handling here.

mod board;
mod crew;
mod episode;
mod listener;
mod options;
mod screen;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;

pyo3::create_exception!(
    pacboard,
    Error,
    PyException,
    "Something could not be done. The message is the one that the command gives."
);

/// A library's error, for Python.
fn refused(error: impl std::fmt::Display) -> PyErr {
    Error::new_err(error.to_string())
}

#[pymodule]
mod _core {
    use pacboard_ghosts::Point;
    use pacboard_machine::Register;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{Error, board::Core, board::Report, crew::Crew, episode::Episode};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const CHIP_HZ: u32 = pacboard_machine::SAMPLE_HZ;
    #[pymodule_export]
    const SOUND_HZ: u32 = crate::listener::SOUND_HZ;

    /// Each register and flag, in the order of `Core.registers`.
    #[pyfunction]
    fn register_names() -> Vec<&'static str> {
        Register::all().map(|(name, _)| name).collect()
    }

    #[pyfunction]
    fn column_and_row(x: u8, y: u8) -> (i32, i32) {
        Point { x, y }.column_and_row()
    }
}
