use std::fs;
use std::os::unix::fs::symlink;

use super::words;
use crate::rig::{Kind, Lab, assert_contains};

#[test]
fn only_a_well_formed_and_allowed_name_runs() {
    let lab = Lab::with_script("echo ran");
    lab.executable("adapters/other", "#!/bin/sh\necho ran\n");
    for name in ["../adapters/x", "./x", "/bin/sh", "X", "x.sh", "x ", "_x", &"x".repeat(65)] {
        assert_contains(lab.run(&["hi", "--adapter", name]).fails(Kind::InvalidConfig), "not an adapter's name");
    }
    let stderr = lab.run(&words("hi --adapter other")).env("MOSAIC_ALLOW", "other").fails(Kind::InvalidConfig);
    assert_contains(&stderr, "`allow = ");
    assert_contains(&stderr, lab.path("config.toml").to_str().unwrap());
    lab.write("config.toml", "");
    lab.run_x(&["hi"]).fails(Kind::InvalidConfig);
    lab.write("config.toml", "allow = []");
    lab.run(&words("hi --adapter mock")).env("MOSAIC_MOCK_RESPONSE", "ran").fails(Kind::InvalidConfig);
}

#[test]
fn drop_ins_are_tried_in_order_and_before_the_bundled_adapter() {
    let lab = Lab::new();
    let answer = || lab.run(&words("hi --adapter mock")).env("MOSAIC_MOCK_RESPONSE", "bundled").answer();
    assert_eq!(answer(), "bundled");
    for place in ["mock/adapter.sh", "mock/adapter", "mock"] {
        if place == "mock" {
            fs::remove_dir_all(lab.path("adapters/mock")).unwrap();
        }
        lab.executable(&format!("adapters/{place}"), format!("#!/bin/sh\nprintf {place}\n"));
        assert_eq!(answer(), place);
    }
}

#[test]
fn path_is_never_searched() {
    let lab = Lab::new();
    lab.config("");
    for name in ["work/x", "work/mosaic-adapter-x", "work/adapters/x"] {
        lab.executable(name, "#!/bin/sh\necho ran\n");
    }
    assert_contains(lab.run_x(&["hi"]).env("PATH", lab.path("work")).fails(Kind::InvalidConfig), "not installed");
}

#[test]
fn a_link_to_a_bundled_adapter_has_its_manifest() {
    let lab = Lab::new();
    lab.config("");
    symlink(env!("CARGO_BIN_EXE_mosaic-adapter-mock"), lab.path("adapters/x")).unwrap();
    let run = lab.run_x(&words("hi --temperature 1 --tools read --pass-env MOSAIC_MOCK_RESPONSE"));
    assert_eq!(run.env("MOSAIC_MOCK_RESPONSE", "linked").answer(), "linked");
    // A script of the same name is another adapter, and plain.
    lab.executable("adapters/mock", "#!/bin/sh\necho ran\n");
    lab.run(&words("hi --adapter mock --temperature 1")).fails(Kind::UnsupportedCapability);
}

#[test]
fn an_adapter_that_cannot_start_is_refused_with_the_cause_and_the_next_step() {
    let lab = Lab::with_script("");
    let refused_for = |cause: &str| {
        let stderr = lab.run_x(&["hi"]).fails(Kind::InvalidConfig);
        assert_contains(&stderr, cause);
        assert_contains(&stderr, "hint: ");
        fs::remove_file(lab.path("adapters/x")).unwrap();
    };
    for (content, cause) in [
        ("echo hi\n", "#!"),
        ("#!/bin/sh\r\necho hi\r\n", "CRLF"),
        ("\u{feff}#!/bin/sh\n", "byte-order mark"),
        ("#!/no/such/shell\n", "/no/such/shell"),
        ("#!/usr/bin/env no-such-shell\n", "no-such-shell"),
    ] {
        lab.executable("adapters/x", content);
        refused_for(cause);
    }
    lab.write("adapters/x", "#!/bin/sh\n");
    refused_for("chmod +x");
    symlink("gone", lab.path("adapters/x")).unwrap();
    refused_for("broken link");
}

#[test]
fn a_folder_on_path_is_no_interpreter() {
    let lab = Lab::with_script("");
    lab.executable("adapters/x", "#!/usr/bin/env tongue\n");
    lab.write("bin/tongue/README", "");
    assert_contains(lab.run_x(&["hi"]).env("PATH", lab.path("bin")).fails(Kind::InvalidConfig), "`tongue`");
}

#[test]
fn a_bad_manifest_is_refused_by_name() {
    let lab = Lab::with_script("echo ran");
    for (manifest, cause) in [
        ("", "contract"),
        ("contract = 2\nnewer = 1", "contract is 2"),
        ("contract = 1\nsuports = []", "`supports`"),
        ("contract = 1\nrequires = ['colour']", "colour"),
    ] {
        lab.write("adapters/x.toml", manifest);
        let stderr = lab.run_x(&["hi"]).fails(Kind::InvalidConfig);
        assert_contains(&stderr, "x.toml");
        assert_contains(&stderr, cause);
    }
}

#[test]
fn only_what_the_manifest_declares_can_be_asked_for() {
    let lab = Lab::with_script("echo ran");
    let asks = ["--tools read", "--effort low", "--temperature 0", "--max-output-tokens 9"];
    for ask in asks {
        lab.run_x(&["hi"]).args(&words(ask)).fails(Kind::UnsupportedCapability);
    }
    lab.manifest(
        "requires = ['model']\nsupports = ['temperature', 'max_output_tokens']\ntools = ['none', 'read']\nefforts = ['low']",
    );
    assert_contains(lab.run_x(&["hi"]).fails(Kind::InvalidConfig), "--model");
    for (ask, supported) in [("--tools shell", "none, read"), ("--effort high", "low")] {
        assert_contains(
            lab.run_x(&words("hi --model m")).args(&words(ask)).fails(Kind::UnsupportedCapability),
            supported,
        );
    }
    assert_eq!(lab.list("state"), [""; 0]);
    assert_eq!(lab.run_x(&words("hi --model m")).args(&words(&asks.join(" "))).answer(), "ran\n");
}
