//! What stands in for the speaker in a build without sound.

use std::time::Duration;

pub(crate) struct Speaker {
    news: Option<String>,
}

impl Speaker {
    pub(crate) fn new(_latency: Duration) -> Self {
        let news = "this pacboard was built without the `audio` feature; playing without sound";
        Self { news: Some(news.into()) }
    }

    pub(crate) fn maintain(&mut self) -> Option<String> {
        self.news.take()
    }

    pub(crate) fn feed(&mut self, _sound: Option<&[i16]>) {}

    pub(crate) fn summary(&self) -> Option<String> {
        None
    }
}
