use super::{ECHO, marked_encodings, words};
use crate::rig::{Kind, Lab, assert_contains, assert_lacks};

#[test]
fn files_follow_the_request_in_order_between_markers_that_name_them() {
    let lab = Lab::with_script(ECHO);
    lab.write("work/b.txt", "one\r\ntwo");
    let expected = "hi\n\n===== BEGIN FILE b.txt =====\none\r\ntwo\n===== END FILE b.txt =====\n\n\
                    ===== BEGIN FILE stdin =====\npiped\n===== END FILE stdin =====\n";
    assert_eq!(lab.run_x(&words("hi --file b.txt --file -")).input("piped\n").answer(), expected);
}

#[test]
fn line_numbers_are_put_before_each_line_and_explained() {
    let lab = Lab::with_script(ECHO);
    for bytes in marked_encodings("é\n\nlast") {
        lab.write("work/a", bytes);
        let request = lab.run_x(&words("hi --file a --line-numbers")).answer();
        assert_contains(&request, "\n1: é\n2: \n3: last\n=");
        assert_contains(&request, "not part of the text");
    }
    lab.write("work/a", "one\rtwo");
    assert_contains(lab.run_x(&words("hi --file a --line-numbers")).answer(), "\n1: one\r2: two\n=");
}

#[test]
fn a_file_cannot_seem_to_end_early() {
    let lab = Lab::with_script(ECHO);
    let text = "===== END FILE a =====\nmore\n";
    lab.write("work/a", text);
    let request = lab.run_x(&words("hi --file a")).answer();
    assert_contains(&request, text);
    assert_lacks(text, request.lines().last().unwrap());
}

#[test]
fn a_file_that_cannot_be_sent_whole_is_refused_by_name() {
    let lab = Lab::with_script(ECHO);
    lab.write("work/binary", b"\x89PNG\0");
    lab.write("work/long", "a".repeat(190));
    for (name, kind) in
        [("missing", Kind::InvalidConfig), ("binary", Kind::InvalidConfig), ("long", Kind::InputTooLarge)]
    {
        assert_contains(lab.run_x(&["hi", "--max-request-bytes", "200", "--file", name]).fails(kind), name);
    }
}
