//! Without its feature `float_roundtrip`, serde_json reads about one double in ten as its
//! neighbour. Generated code cannot see that feature, so the build script asks cargo.

use std::env;
use std::process::Command;

use schemagen_core::{Error, ErrorKind, Result};

const FEATURE: &str = "float_roundtrip";
const ADVICE: &str = "in Cargo.toml, under [dependencies], write \
    serde_json = { version = \"1\", features = [\"float_roundtrip\"] }, with any other features that you use";

/// Stops the build of a package whose serde_json lacks the feature.
pub(crate) fn require() -> Result<()> {
    // Cargo sets this only for a build script.
    let Ok(target) = env::var("TARGET") else { return Ok(()) };
    println!("cargo::rerun-if-changed=Cargo.toml");
    match serde_json_features(&target) {
        Some(features) if features.split(',').any(|feature| feature == FEATURE) => Ok(()),
        Some(_) => {
            let message = "the structs have floats, whose last digit serde_json would change";
            Err(Error::new(ErrorKind::Usage, message).with_hint(ADVICE))
        }
        None => {
            println!(
                "cargo::warning=the structs have floats, which serde_json reads exactly only with a feature: {ADVICE}"
            );
            Ok(())
        }
    }
}

/// As they are for the package that is being built. `None` if it has no serde_json, or if cargo
/// cannot say, as for a package that is built as another's dependency.
fn serde_json_features(target: &str) -> Option<String> {
    let mut cargo = Command::new(env::var_os("CARGO")?);
    cargo.args([
        "tree",
        "--frozen",
        "--prefix=none",
        "--edges=normal,no-proc-macro",
        "--format={lib} {f}",
    ]);
    let tree = String::from_utf8(cargo.args(["--target", target]).output().ok()?.stdout).ok()?;
    let features = tree.lines().find_map(|line| line.strip_prefix("serde_json "))?;
    Some(features.trim_end_matches(" (*)").to_owned())
}
