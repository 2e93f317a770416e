//! A progress bar for long scans.

use std::io::IsTerminal;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use schemagen::scan::Progress;

const DELAY: Duration = Duration::from_millis(500);

/// On a terminal, a callback that shows a bar once a scan proves long. Dropping it clears the bar.
pub fn bar() -> Option<Arc<dyn Fn(Progress) -> bool + Send + Sync>> {
    let (start, bar) = (Instant::now(), OnceLock::new());
    let show = move |progress: Progress| {
        if start.elapsed() > DELAY {
            bar.get_or_init(|| new_bar(progress.total)).set_position(progress.done);
        }
        true
    };
    std::io::stderr().is_terminal().then(|| Arc::new(show) as _)
}

fn new_bar(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (
            ProgressBar::new(total),
            "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left",
        ),
        None => (ProgressBar::new_spinner(), "{spinner} {bytes}, {bytes_per_sec}"),
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.with_finish(ProgressFinish::AndClear)
}
