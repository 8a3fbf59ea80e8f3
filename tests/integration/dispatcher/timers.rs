use std::io::pipe;

use rustix::fs::{CWD, Mode, mkfifoat};
use rustix::process::Signal;

use super::words;
use crate::rig::{HANG, Kind, Lab, Terminal, assert_contains, at_once, wait_until};

const PROGRESS: &str = r#"echo '{"type":"progress"}' >&3"#;

fn forever(step: &str) -> String {
    format!("while sleep 0.02; do {step}; done")
}

#[test]
fn each_timer_ends_an_adapter_that_would_never_end() {
    let not_progress = forever(r#"echo noise >&2; echo >&3; echo '{"type":"session_started"}' >&3"#);
    let cases = [
        (HANG.to_owned(), "--timeout 300ms", Kind::Timeout, "the timeout"),
        (format!("exec >&- 2>&- 3>&-; {HANG}"), "--timeout 0.3", Kind::Timeout, "the timeout"),
        (forever("echo text"), "--timeout 300ms", Kind::Timeout, "the timeout"),
        (forever("echo text"), "--attempt-timeout 300ms --timeout 0", Kind::Timeout, "attempt_timeout"),
        (
            not_progress.clone(),
            "--startup-timeout 500ms --idle-timeout 1ms",
            Kind::NoProgressTimeout,
            "startup_timeout",
        ),
        (format!("echo text; {not_progress}"), "--idle-timeout 300ms", Kind::Timeout, "idle_timeout"),
        (format!("{PROGRESS}; {HANG}"), "--idle-timeout 300ms", Kind::Timeout, "idle_timeout"),
    ];
    at_once(cases, |(script, line, kind, timer)| {
        let lab = Lab::with_script(&script);
        assert_contains(lab.run_x(&["hi"]).args(&words(line)).fails(kind), timer);
        lab.assert_clean();
    });
}

#[test]
fn progress_ends_the_startup_timer_and_keeps_the_idle_one_off() {
    at_once(["echo text", PROGRESS], |step| {
        let lab = Lab::with_script(&format!("{step}; {}", forever(step)));
        let run = lab.run_x(&words("hi --startup-timeout 4s --idle-timeout 4s --attempt-timeout 4500ms"));
        assert_contains(run.fails(Kind::Timeout), "attempt_timeout");
    });
}

#[test]
fn an_adapter_that_reports_a_failure_and_hangs_fails_as_it_said() {
    let lab = Lab::with_script(&format!(r#"echo '{{"type":"provider_error","kind":"auth_failed"}}' >&3; {HANG}"#));
    lab.run_x(&["hi"]).fails(Kind::AuthFailed);
}

#[test]
fn timeout_covers_input_that_never_ends() {
    let lines = ["", "hi --file -", "--request-file fifo", "hi --mission fifo", "hi --config fifo", "hi --events fifo"];
    at_once(lines, |line| {
        let lab = Lab::with_script("echo ran");
        mkfifoat(CWD, lab.path("work/fifo"), Mode::RWXU).unwrap();
        let (reader, _writer) = pipe().unwrap();
        lab.run_x(&words("--timeout 300ms")).args(&words(line)).with(|run| run.stdin(reader)).fails(Kind::Timeout);
    });
}

#[test]
fn the_config_files_timeout_covers_a_task_that_never_ends() {
    let lab = Lab::with_script("echo ran");
    lab.config("[execution]\ntimeout = '300ms'");
    let (reader, _writer) = pipe().unwrap();
    lab.run_x(&words("--task -")).with(|run| run.stdin(reader)).fails(Kind::Timeout);
}

#[test]
fn timeout_covers_a_terminal_that_nobody_reads() {
    // Whether a write blocks depends on the room that the one before it has left.
    at_once(1..=8, |width| {
        let lab = Lab::with_script(&format!("yes {} | head -n 100000", "x".repeat(width)));
        let (_near, far) = Terminal::pair();
        let run = lab.run_x(&words("hi --timeout 1s --no-stream")).with(|run| run.stdout(far));
        run.fails(Kind::Timeout);
    });
}

#[test]
fn timeout_covers_output_that_nobody_reads() {
    let (text, events) = ("seq 100000", r#"yes '{"type":"progress"}' | head -n 9000 >&3; echo answer"#);
    let cases = [
        (text, ">&5"),
        (text, "--stream >&5"),
        (text, "--json >&5"),
        ("seq 100000 >&2; echo answer", "2>&5"),
        (events, "--events /dev/fd/5"),
        (events, "--events fifo"),
    ];
    at_once(cases, |(script, rest)| {
        let lab = Lab::with_script(script);
        let run = lab.shell(&format!(r#"mkfifo fifo; exec 5<>fifo; "$0" run --adapter x hi --timeout 1s {rest}"#));
        let output = run.output();
        assert_eq!((output.status.code(), output.stdout), (Some(124), vec![]), "{rest}");
        lab.assert_clean();
    });
}

#[test]
fn a_signal_ends_a_wait_for_input() {
    let lab = Lab::with_script("echo ran");
    let (reader, _writer) = pipe().unwrap();
    let running = lab.run_x(&words("--timeout 0 --events log")).with(|run| run.stdin(reader)).spawn();
    wait_until("the run has begun", || lab.path("work/log").exists());
    running.signal(Signal::INT);
    running.fails(Kind::Cancelled);
}
