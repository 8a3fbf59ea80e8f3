//! The pi adapter and the runtime driver, with scripts standing in for pi and Node.

use crate::rig::{Invocation, KEY, Kind, Lab, assert_contains, assert_lacks, is_alive};

const INSTALL: &str = "npm install -g @earendil-works/pi-coding-agent@1.10.0";
const ANSWER: &str = r#"
echo '{"type":"message_end","message":{"role":"assistant","content":[{"type":"text","text":"Paris"}],"stopReason":"stop"}}'
echo '{"type":"agent_settled"}'"#;

fn stand_in(script: &str) -> Lab {
    let lab = Lab::new();
    lab.executable("bin/pi", format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n"));
    lab
}

/// Nothing is on PATH but the lab's `bin`, and no stand-in connects to the URL.
fn run(lab: &Lab, arguments: &[&str]) -> Invocation {
    let flags = ["--adapter", "pi", "--model", "m", "--base-url", "http://127.0.0.1:9/v1"];
    lab.run(&flags).args(arguments).env("PATH", lab.path("bin"))
}

#[track_caller]
fn assert_install_problem(run: Invocation, problem: &str) -> String {
    let stderr = run.fails(Kind::InvalidConfig);
    assert_contains(&stderr, problem);
    assert_contains(&stderr, INSTALL);
    stderr
}

#[test]
fn a_missing_pi_comes_with_the_install_command() {
    let lab = Lab::new();
    assert_install_problem(run(&lab, &["hi"]), "pi is not installed");
    let not_executable = lab.write("pi.txt", "");
    assert_install_problem(run(&lab, &["hi"]).env("MOSAIC_PI_BIN", not_executable), "not an executable file");
    lab.executable("bin/pi", "#!/no/such/interpreter\n");
    assert_install_problem(run(&lab, &["hi"]), "cannot start");
}

#[test]
fn a_missing_or_old_node_is_named_in_place_of_its_stack_trace() {
    let lab = Lab::new();
    lab.executable("bin/pi", "#!/usr/bin/env node\n");
    assert_install_problem(run(&lab, &["hi"]), "needs Node, which is not on PATH");
    lab.executable("bin/node", "#!/bin/sh\n[ $1 = --version ] && echo v20.1.0 && exit\necho SyntaxError >&2; exit 1");
    let stderr = assert_install_problem(run(&lab, &["hi"]), "needs Node 22.19.0 or later");
    assert_contains(&stderr, "20.1.0");
    assert_lacks(&stderr, "SyntaxError");
}

#[test]
fn an_old_pi_is_named() {
    let lab = stand_in("[ $1 = --version ] && echo 0.99.0 && exit\necho 'Error: Unknown option' >&2; exit 1");
    assert_install_problem(run(&lab, &["hi"]), "is pi 0.99.0");
}

#[test]
fn a_good_run_starts_pi_once_and_ignores_what_it_does_not_know() {
    let noise = r#"echo 'a banner'; echo '{"type":"new","message":[1]}'; echo '[]'; printf '\377\n'"#;
    let lab = stand_in(&format!("echo STARTED >&2\n{noise}{ANSWER}"));
    let (answer, stderr) = run(&lab, &["hi"]).succeeds();
    assert_eq!((answer.as_str(), stderr.matches("STARTED").count()), ("Paris", 1));
}

#[test]
fn the_variable_outranks_path_and_may_be_relative() {
    let lab = stand_in("exit 1");
    lab.executable("work/other pi", format!("#!/bin/sh{ANSWER}"));
    assert_eq!(run(&lab, &["hi"]).env("MOSAIC_PI_BIN", "./other pi").answer(), "Paris");
}

#[test]
fn an_exit_without_an_answer_fails_with_the_cause() {
    for exit in [0, 3] {
        let lab = stand_in(&format!("echo 'TypeError: broken' >&2; echo '  at frame' >&2; exit {exit}"));
        let error = &run(&lab, &["hi"]).result()["error"];
        assert_eq!(error["kind"], "adapter_failed");
        assert_contains(error["message"].as_str().unwrap(), format!("{exit}): TypeError: broken"));
        assert_contains(error["stderr"].as_str().unwrap(), "at frame");
    }
}

#[test]
fn a_child_that_keeps_the_pipes_open_does_not_hide_the_exit() {
    let lab = stand_in("sleep 600 &\nexit 1");
    run(&lab, &["hi"]).fails(Kind::AdapterFailed);
}

#[test]
fn a_pi_that_answers_and_stays_is_ended_even_with_no_dispatcher() {
    let lab = stand_in(&format!("trap '' TERM; echo $$ >\"$HOME/pid\"{ANSWER}\nexec sleep 600"));
    let by_hand = lab.program(assert_cmd::cargo::cargo_bin!("mosaic-adapter-pi")).env("PATH", lab.path("bin"));
    let by_hand = by_hand.env("MOSAIC_REQUEST", "hi").env("MOSAIC_MODEL", "m");
    assert_eq!(by_hand.env("MOSAIC_BASE_URL", "http://127.0.0.1:9").answer(), "Paris");
    assert!(!is_alive(lab.read("home/pid").trim().parse().unwrap()));
    assert_eq!(lab.list("tmp"), [""; 0]);
}

#[test]
fn a_pi_that_writes_much_before_it_reads_gets_the_whole_request() {
    let flood = "yes noise | head -c 600000; yes noise | head -c 600000 >&2";
    let lab = stand_in(&format!("{flood}\n[ $(head -n 1 | tr -cd z | wc -c) = 2000000 ] || exit 1{ANSWER}"));
    assert_eq!(run(&lab, &[]).input("z".repeat(2_000_000)).answer(), "Paris");
}

#[test]
fn an_endless_line_is_refused() {
    let lab = stand_in("exec cat /dev/zero");
    run(&lab, &["--max-response-bytes", "1000", "hi"]).fails(Kind::ResponseTooLarge);
}

#[test]
fn pi_gets_an_empty_folder_no_ambient_proxy_and_files_without_secrets() {
    let checks = r#"
[ -z "$(ls -A)$HTTPS_PROXY$MOSAIC_REQUEST" ] && [ "$PASSED" = yes ] || exit 1
grep -rq -e "$MOSAIC_API_KEY" -e header-value "$PI_CODING_AGENT_DIR" && exit 2
case "$*" in *"$MOSAIC_API_KEY"*) exit 3 ;; esac"#;
    let lab = stand_in(&format!("{checks}{ANSWER}"));
    lab.write("work/AGENTS.md", "rules");
    let flags = ["--header", "X-A=header-value", "--pass-env", "PASSED", "--pass-env", "HTTPS_PROXY", "hi"];
    let run = run(&lab, &flags).env("MOSAIC_API_KEY", KEY).env("PASSED", "yes");
    assert_eq!(run.env("HTTPS_PROXY", "http://127.0.0.1:9").answer(), "Paris");
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let lab = stand_in(ANSWER);
    assert_contains(run(&lab, &["--option", "num_ctx=1", "hi"]).fails(Kind::InvalidConfig), "num_ctx");
    let nowhere = lab.run(&["--adapter", "pi", "--model", "m", "hi"]).env("PATH", lab.path("bin"));
    assert_contains(nowhere.fails(Kind::InvalidConfig), "--provider");
}

#[test]
fn the_path_that_a_server_quotes_is_left_out() {
    let message =
        r#"{"role":"assistant","content":[],"stopReason":"error","errorMessage":"404 Cannot POST /HIDDEN/v1/chat"}"#;
    let lab =
        stand_in(&format!(r#"echo '{{"type":"message_end","message":{message}}}'; echo '{{"type":"agent_settled"}}'"#));
    let stderr = run(&lab, &["hi", "--base-url", "http://127.0.0.1:9/HIDDEN/v1"]).fails(Kind::EndpointRefused);
    assert_contains(stderr, "Cannot POST /…/chat");
    assert_lacks(lab.stored(), "HIDDEN");
}

#[test]
fn a_provider_in_capitals_has_its_own_url_and_ports() {
    let plan = |provider| Lab::new().run(&["--adapter", "pi", "--model", "m", "--provider", provider]).dry_run();
    assert_eq!(plan("Anthropic")["settings"], plan("anthropic")["settings"]);
    assert_eq!(plan("Anthropic")["ports"][0], 443);
}
