//! Links release programs so that they start quickly, since a call starts two of them.
//!
//! These are link arguments and not a Cargo config file, which `cargo install --git` would not read.
//! Each step is first tried on a small program, and left out where the toolchain cannot take it.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io};

/// The code that a call runs lies scattered over megabytes. Side by side, it takes few page faults.
const HOT_FUNCTIONS: &str = include_str!("scripts/lib/hot-functions.ld");
const PROBE: &str = "fn main() { std::thread::spawn(|| print!(\"{}\", std::env::args().count())).join().unwrap() }";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let is_wanted = cfg!(feature = "quick-start") && variable("PROFILE") == "release";
    if !is_wanted || variable("HOST") != variable("TARGET") {
        return Ok(());
    }
    let mut steps = vec![vec!["-T".to_owned(), write("hot.ld", HOT_FUNCTIONS)?.display().to_string()]];
    if variable("CARGO_CFG_TARGET_ENV") == "gnu" && !variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        // A fixed address spares some 20,000 relocations a program. The heap and the stack still move.
        steps.push(vec!["-no-pie".to_owned()]);
        steps.push(vec![archives_for("unwinder", &[("gcc_s", &["gcc_eh"])])?]);
        if glibc_can_be_static() {
            let archives = archives_for("libc", &[("c", &["c", "gcc_eh", "gcc"]), ("m", &["m"])])?;
            steps.push(vec!["-static".to_owned(), archives]);
        }
    }
    let mut arguments = Vec::new();
    for step in steps {
        let with_step = [arguments.clone(), step].concat();
        if probe_runs(&with_step)? {
            arguments = with_step;
        }
    }
    arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    Ok(())
}

/// rustc asks for shared libraries. In the folder that this adds, their names lead to archives.
fn archives_for(folder: &str, libraries: &[(&str, &[&str])]) -> io::Result<String> {
    fs::create_dir_all(output(folder))?;
    for (library, archives) in libraries {
        let archives: Vec<_> = archives.iter().map(|name| format!("-l:lib{name}.a")).collect();
        write(&format!("{folder}/lib{library}.so"), &format!("GROUP({})\n", archives.join(" ")))?;
    }
    Ok(format!("-L{}", output(folder).display()))
}

/// Before 2.34, threads and plain name look-ups were in libraries of their own.
fn glibc_can_be_static() -> bool {
    let told = Command::new("getconf").arg("GNU_LIBC_VERSION").output().map(|told| told.stdout).unwrap_or_default();
    let told = String::from_utf8_lossy(&told);
    let version: Vec<u32> = told.trim().split([' ', '.']).filter_map(|part| part.parse().ok()).collect();
    version[..] >= [2, 34][..]
}

fn probe_runs(arguments: &[String]) -> io::Result<bool> {
    let (source, program) = (write("probe.rs", PROBE)?, output("probe"));
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(source).arg("-o").arg(&program);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    Ok(rustc.output()?.status.success() && Command::new(program).output().is_ok_and(|ran| ran.stdout == b"1"))
}

fn write(name: &str, text: &str) -> io::Result<PathBuf> {
    fs::write(output(name), text).map(|()| output(name))
}

fn output(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join(name)
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
