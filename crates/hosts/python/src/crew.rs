//! Threads that step many episodes at once.

use std::sync::{Mutex, PoisonError};

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::episode::{Episode, way_of};
use crate::refused;

/// The reward, whether the game is over, and [`Episode::facts`].
type Outcome = [i64; 6];

#[pyclass(module = "pacboard._core")]
pub(crate) struct Crew {
    /// How many threads work beside the caller's.
    helpers: usize,
    /// With the process that it was made in.
    pool: Option<(ThreadPool, u32)>,
}

impl Crew {
    /// A forked process has none of its parent's threads, and must not wait for them.
    fn abandon_parents_pool(&mut self) {
        std::mem::forget(self.pool.take_if(|(_, process)| *process != std::process::id()));
    }

    /// Runs `work` on every thread.
    fn share(&mut self, work: impl Fn() + Sync) -> PyResult<()> {
        self.abandon_parents_pool();
        if self.pool.is_none() && self.helpers > 0 {
            let pool = ThreadPoolBuilder::new().num_threads(self.helpers).build();
            self.pool = Some((pool.map_err(refused)?, std::process::id()));
        }
        match &self.pool {
            Some((pool, _)) => pool.in_place_scope(|scope| {
                (0..self.helpers).for_each(|_| scope.spawn(|_| work()));
                work();
            }),
            None => work(),
        }
        Ok(())
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.abandon_parents_pool();
    }
}

#[pymethods]
impl Crew {
    /// At most `threads`, and no more than there are cores.
    #[new]
    fn new(threads: usize) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self { helpers: threads.clamp(1, cores) - 1, pool: None }
    }

    /// Steps each episode that has an action, and writes every one's observation. Returns a row of
    /// [`Outcome`] for each.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        mut episodes: Vec<PyRefMut<Episode>>,
        actions: Vec<Option<i64>>,
        mut observations: PyReadwriteArrayDyn<u8>,
    ) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let moves = actions.into_iter().map(|action| action.map(way_of).transpose());
        let moves = moves.collect::<PyResult<Vec<_>>>()?;
        let observations = observations.as_slice_mut()?;
        let size = observations.len() / episodes.len();
        let mut outcomes = vec![Outcome::default(); episodes.len()];

        let episodes = Vec::from_iter(episodes.iter_mut().map(|episode| &mut **episode));
        let outputs = observations.chunks_mut(size).zip(&mut outcomes);
        let jobs = Mutex::new(episodes.into_iter().zip(moves).zip(outputs));
        let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            while let Some(((episode, step), (observation, outcome))) = next_job() {
                let reward = step.map_or(0, |way| episode.play(way));
                observation.copy_from_slice(episode.observation());
                let [score, lives, level, frame] = episode.facts();
                *outcome = [reward, episode.is_over().into(), score, lives, level, frame];
            }
        };
        py.detach(|| self.share(work))?;
        drop(jobs);
        PyArray1::from_slice(py, outcomes.as_flattened()).reshape([outcomes.len(), 6])
    }
}
