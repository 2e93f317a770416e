//! Links the command at a fixed address. Otherwise Linux's loader relocates the tables of the
//! network code at every start, which takes as long as a small conversion. The stack, the heap and
//! the system's libraries are still placed at random.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux"
        && target("ENV") == "gnu"
        && !target("FEATURE").contains("crt-static")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
