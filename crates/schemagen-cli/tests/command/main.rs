//! The real binary, run in a scratch folder.

#[cfg(unix)]
mod files;
#[cfg(unix)]
mod fixes;
#[cfg(unix)]
mod outputs;
mod renaming;
mod repository;
mod streams;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

const TABLE: &str = r#"[{"name": "id", "type": "INTEGER", "mode": "REQUIRED"}]"#;

struct Folder(tempfile::TempDir);

#[derive(Debug)]
struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, content) in files {
            folder.write(name, content);
        }
        folder
    }

    fn write(&self, name: &str, content: &str) {
        let file = self.0.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, content)).unwrap();
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(name)).ok()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_schemagen"));
        command.args(line.split(' ')).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn pipe(&self, stdin: &str, line: &str) -> Outcome {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    fn run(&self, line: &str) -> Outcome {
        self.pipe("", line)
    }

    /// Runs a script, in which `sg` is the command.
    #[cfg(unix)]
    fn bash(&self, script: &str) -> Outcome {
        let script = format!("sg() {{ \"$SCHEMAGEN\" \"$@\"; }}; {script}");
        let mut bash = Command::new("bash");
        bash.args(["-c", &script]).env("SCHEMAGEN", env!("CARGO_BIN_EXE_schemagen"));
        bash.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").output().unwrap().into()
    }
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }
}
