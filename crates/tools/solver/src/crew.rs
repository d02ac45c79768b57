//! Sharing work among threads, so that the results do not depend on how many there are.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(Clone, Copy)]
pub(crate) struct Crew {
    pub(crate) threads: usize,
}

impl Crew {
    /// The result of `job` for each task, in the order of the tasks.
    pub(crate) fn map<T: Sync, R: Send>(self, tasks: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
        if self.threads <= 1 {
            return tasks.iter().map(job).collect();
        }
        let next = AtomicUsize::new(0);
        let work = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            Vec::from_iter(indices.map_while(|index| Some((index, job(tasks.get(index)?)))))
        };
        let mut results = std::thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers = Vec::from_iter((1..self.threads.min(tasks.len())).filter_map(spawn));
            let mut results = work();
            for helper in helpers {
                results.extend(helper.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
            }
            results
        });
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
