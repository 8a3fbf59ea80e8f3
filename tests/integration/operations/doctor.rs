use serde_json::json;

use super::{failed, report};
use crate::rig::{KEY, Kind, Lab, Terminal, assert_contains, assert_lacks, words};

#[test]
fn a_drop_in_gets_doctor_and_models() {
    let lab = Lab::with_script(
        r#"case $MOSAIC_COMMAND in
        models) printf 'a\n\nb\n' ;;
        doctor) printf '{"check":"disk","ok":%s,"detail":"saw %s","fix":"make room"}\n' "$MOSAIC_X_OK" "$MOSAIC_API_KEY" ;;
        *) touch "$MOSAIC_DATA_DIR/asked" ;;
        esac"#,
    );
    lab.mosaic(&words("models --adapter x")).fails(Kind::UnsupportedCapability);
    lab.manifest("requires = [\"model\"]\nsupports = [\"models\", \"doctor\"]");
    assert_eq!(lab.mosaic(&words("models --adapter x")).answer(), "a\nb\n");
    assert_eq!(report(lab.mosaic(&words("models --adapter x")), "models").1["models"], json!(["a", "b"]));

    let doctor = |ok| lab.mosaic(&words("doctor --model x:m")).env("MOSAIC_X_OK", ok).env("MOSAIC_API_KEY", KEY);
    assert_eq!(report(doctor("true"), "findings").0, 0);
    let (code, findings) = report(doctor("false"), "findings");
    assert_eq!((code, failed(&findings)), (1, vec!["disk: saw [REDACTED:MOSAIC_API_KEY]".to_owned()]));
    assert_eq!((lab.list("state/adapters/x"), lab.list("state")), (vec![], vec!["adapters".to_owned()]));
}

#[test]
fn each_fault_is_named_once_with_its_fix() {
    let lab = Lab::with_script("exit 3");
    let only_fault = |invocation, part: &str| {
        let (code, findings) = report(invocation, "findings");
        assert_eq!((code, failed(&findings).len()), (1, 1), "{findings}");
        assert_contains(&failed(&findings)[0], part);
    };
    let doctor = |flags| lab.mosaic(&words("doctor --adapter x")).args(&words(flags));
    only_fault(doctor("").env("MOSAIC_STATE_DIR", "/proc/nowhere"), "state: cannot write");
    only_fault(doctor("--adapter nope"), "not in the allow list");
    only_fault(doctor("--api-key-env MY_KEY"), "key: MY_KEY is not set");
    lab.manifest("[providers.far]\nbase_url = \"https://api.invalid\"\napi_key_env = \"FAR_KEY\"");
    only_fault(doctor("--provider far"), "key: FAR_KEY is not set");
    assert_lacks(doctor("--provider far").env("FAR_KEY", KEY).answer(), KEY);
    lab.manifest("supports = [\"doctor\"]");
    only_fault(doctor(""), "exited with 3");
    lab.config("[execution]\nmodle = 1");
    only_fault(doctor(""), "line 3");
}

#[test]
fn colour_is_for_a_terminal_that_wants_it() {
    let lab = Lab::with_script("true");
    let doctor = || lab.mosaic(&words("doctor --adapter x"));
    assert_contains(Terminal::start(doctor()).finish().1, "\x1b[32mok\x1b[0m    config");
    assert_lacks(Terminal::start(doctor().env("NO_COLOR", "1")).finish().1, "\x1b");
    assert_lacks(doctor().answer(), "\x1b");
}

#[test]
fn completions_know_the_flags_of_each_command() {
    let lab = Lab::new();
    let script = lab.write("work/completions", lab.mosaic(&words("completions bash")).answer());
    let complete =
        r#". "$0"; COMP_WORDS=(mosaic batch --sh) COMP_CWORD=2; _mosaic mosaic --sh batch; echo "${COMPREPLY[*]}""#;
    assert_eq!(lab.program("bash").args(&["-c", complete]).args(&[script]).answer(), "--shard\n");
    lab.mosaic(&words("completions nope")).fails(Kind::InvalidConfig);
}

#[test]
fn a_fallback_that_lacks_its_key_is_a_fault() {
    let lab = Lab::with_script("echo ok");
    lab.config("[profiles.spare]\napi_key_env = 'SPARE_KEY'");
    let doctor = || lab.mosaic(&words("doctor --adapter x --fallback spare"));
    assert_eq!(failed(&report(doctor(), "findings").1), ["key of spare: SPARE_KEY is not set"]);
    assert_eq!(report(doctor().env("SPARE_KEY", KEY), "findings").0, 0);
}
