//! What a command that writes schemas says when it ends.

use schemagen::Result;
use schemagen::job::{Counts, Delivery, Destination, Job, Outcome};
use schemagen_core::text::counted;

use crate::Status;
use crate::print::{self, Notes};

pub fn report(outcome: &Outcome, job: &Job, notes: Notes) -> Result<Status> {
    print::losses(&outcome.notes, None, notes);
    for product in &outcome.products {
        print::losses(&product.written.losses, outcome.counts.and(Some(&product.name)), notes);
    }
    match &outcome.delivery {
        Delivery::Done => {
            for product in
                outcome.products.iter().filter(|one| one.destination == Destination::StandardOutput)
            {
                print::result(&product.written.output)?;
            }
        }
        Delivery::Stale(paths) => {
            for path in paths {
                print::error(&format_args!(
                    "{} is stale; run this without --check",
                    path.display()
                ));
            }
        }
        _ => print::error(&"something would be lost, so --strict writes nothing"),
    }
    if let Some(counts) = &outcome.counts {
        print::aside(&format_args!("{counts}; {}\n", what_was_done(outcome, counts, job)));
    }
    Ok(if outcome.delivery == Delivery::Done { Status::Done } else { Status::Finding })
}

fn what_was_done(outcome: &Outcome, counts: &Counts, job: &Job) -> String {
    let files = |count: usize| counted(count as u64, "file");
    let outputs =
        outcome.products.iter().filter(|product| product.destination.path().is_some()).count();
    match &outcome.delivery {
        Delivery::Done if job.check => format!("{} up to date", files(outputs)),
        Delivery::Done if outputs == 0 => "printed".to_owned(),
        Delivery::Done => {
            let mut done = format!("{} written", files(counts.written));
            for (count, word) in
                [(outputs - counts.written, "unchanged"), (counts.removed, "removed")]
            {
                if count > 0 {
                    done += &format!(", {count} {word}");
                }
            }
            done
        }
        Delivery::Stale(paths) => format!("{} stale", files(paths.len())),
        _ => {
            let lossy = outcome.products.iter().filter(|product| product.written.is_lossy());
            format!("{} with a loss", lossy.count())
        }
    }
}
