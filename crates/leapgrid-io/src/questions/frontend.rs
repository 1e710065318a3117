//! What a job needs of whoever runs it: somewhere to print, to warn and to show progress.

use std::io::{self, Write};

use leapgrid::{Watch, memory};

use crate::warning::WarningLimit;
use crate::{Error, Warning};

/// The program that runs a job. Answers are written to it.
pub trait Frontend: Write {
    /// Tells the user of a warning. They come as early as they are known, before any long search.
    fn warn(&mut self, warning: &Warning);

    /// What the work reports its progress to, and is cancelled by.
    fn watch(&self) -> Watch {
        Watch::new()
    }

    /// Calls `work` once. It may take long, and `activity` is a word such as "reading" for a
    /// progress bar to show meanwhile.
    fn during(&self, activity: &'static str, work: &mut dyn FnMut()) {
        let _ = activity;
        work();
    }

    /// Whether text may hold a terminal's colour codes.
    fn shows_colour(&self) -> bool {
        false
    }

    /// Whether the text of an answer may hold a small map, drawn in characters.
    fn shows_sketches(&self) -> bool {
        true
    }
}

/// The result of `work`, done under the front end's progress bar.
pub(crate) fn during<T>(
    front: &dyn Frontend,
    activity: &'static str,
    work: impl FnOnce() -> T,
) -> T {
    let mut work = Some(work);
    let mut result = None;
    front.during(activity, &mut || result = work.take().map(|work| work()).or(result.take()));
    result.or_else(|| work.map(|work| work())).expect("the work is either done or still to do")
}

/// A [`Frontend`] that keeps what it is told.
#[derive(Debug, Default)]
pub struct Transcript {
    output: Vec<u8>,
    warnings: Vec<Warning>,
    limit: WarningLimit,
    watch: Watch,
}

impl Transcript {
    /// An empty one, whose work reports to `watch`.
    pub fn new(watch: &Watch) -> Self {
        Self {
            output: Vec::new(),
            warnings: Vec::new(),
            limit: WarningLimit::default(),
            watch: watch.clone(),
        }
    }

    /// All that was printed, which is UTF-8.
    pub fn output(&self) -> &[u8] {
        &self.output
    }

    /// The warnings. Of those that are alike, all after the first few are counted in one.
    pub fn warnings(&self) -> Vec<Warning> {
        self.warnings.iter().cloned().chain(self.limit.summary()).collect()
    }
}

impl Write for Transcript {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        memory::reserve(&mut self.output, bytes.len()).map_err(Error::from)?;
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Frontend for Transcript {
    fn warn(&mut self, warning: &Warning) {
        if self.limit.admits(warning) {
            self.warnings.push(warning.clone());
        }
    }

    fn watch(&self) -> Watch {
        self.watch.clone()
    }
}
