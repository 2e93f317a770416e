//! Spark's `pathGlobFilter`: a glob for a file's name, which may have choices as in `*.{json,gz}`.

use schemagen_core::{Error, ErrorKind, Result};

const MAX_CHOICES: usize = 1000;

#[derive(Debug, Clone)]
pub(crate) struct NameFilter(Vec<glob::Pattern>);

impl NameFilter {
    pub fn new(glob: &str) -> Result<Self> {
        let refusal =
            |why: &str| Error::new(ErrorKind::Usage, format!("pathGlobFilter={glob}: {why}"));
        if glob.contains(['\\', '/']) {
            return Err(refusal("it is for a file's name alone, and takes no `/` or `\\`"));
        }
        // Hadoop negates a class with either mark, and takes two stars for one.
        let mut simple = glob.replace("[^", "[!");
        while simple.contains("**") {
            simple = simple.replace("**", "*");
        }
        let (mut unfinished, mut patterns) = (vec![simple], Vec::new());
        while let Some(text) = unfinished.pop() {
            if unfinished.len() + patterns.len() > MAX_CHOICES {
                return Err(refusal("it has over 1,000 choices"));
            }
            let Some((before, rest)) = text.rsplit_once('{') else {
                patterns.push(glob::Pattern::new(&text).map_err(|error| refusal(error.msg))?);
                continue;
            };
            let (choices, after) =
                rest.split_once('}').ok_or_else(|| refusal("a `{` is not closed"))?;
            unfinished.extend(choices.split(',').map(|choice| format!("{before}{choice}{after}")));
        }
        Ok(Self(patterns))
    }

    pub fn matches(&self, name: &str) -> bool {
        self.0.iter().any(|pattern| pattern.matches(name))
    }
}
