//! No bytes make the reader panic, hang or overflow the stack.

use sharpsight_metadata::{Assembly, ReadError};

use crate::FIXTURE;

fn metadata_start() -> usize {
    FIXTURE.windows(4).position(|window| window == b"BSJB").unwrap()
}

/// Whether the bytes opened.
fn read_everything(bytes: Vec<u8>) -> bool {
    let Ok(assembly) = Assembly::read(bytes) else { return false };
    assembly.forwarders();
    for (index, entry) in (0..).zip(assembly.types()) {
        assert!(entry.enclosing.is_none_or(|outer| outer < index));
        assembly.nested(index);
        assembly.type_info(index);
        assembly.members(index);
        assembly.extension_blocks(index);
    }
    true
}

#[test]
fn errors_name_their_cause() {
    let message = |bytes: &[u8]| Assembly::read(bytes.to_vec()).unwrap_err().to_string();
    assert_eq!(message(b""), "not an assembly: the file has no PE header");
    assert_eq!(message(b"version https://git-lfs"), "not an assembly: the file has no PE header");
    assert_eq!(
        message(&FIXTURE[..100]),
        "truncated assembly: the file ends before the end of its PE header"
    );
    assert_eq!(
        message(&FIXTURE[..metadata_start() + 500]),
        "truncated assembly: the file ends before the end of its metadata"
    );

    let mut unsigned = FIXTURE.to_vec();
    unsigned[metadata_start()] = 0;
    assert_eq!(message(&unsigned), "corrupt assembly: invalid metadata header");

    const CLI_DIRECTORY: usize = 0x80 + 24 + 96 + 14 * 8;
    let mut native = FIXTURE.to_vec();
    native[CLI_DIRECTORY..][..8].fill(0);
    assert_eq!(message(&native), "not a .NET assembly: the file is a native library");
}

#[test]
fn every_truncation_is_refused_until_the_metadata_is_whole() {
    let mut lengths = 2..=FIXTURE.len();
    let is_refused = |length: &usize| {
        matches!(Assembly::read(FIXTURE[..*length].to_vec()), Err(ReadError::Truncated(_)))
    };
    let shortest = lengths.find(|length| !is_refused(length)).unwrap();
    assert!(shortest > metadata_start() && read_everything(FIXTURE[..shortest].to_vec()));
}

#[test]
fn random_damage_is_survived() {
    const ROUNDS: usize = 1000;
    let mut random = fastrand::Rng::with_seed(335);
    let mut opened = 0;
    for _ in 0..ROUNDS {
        let mut bytes = FIXTURE.to_vec();
        for _ in 0..random.usize(1..40) {
            let position = random.usize(..bytes.len());
            // Small values make indices that stay in range, and so cycles and false nesting.
            bytes[position] = if random.bool() { random.u8(..32) } else { random.u8(..) };
        }
        opened += usize::from(read_everything(bytes));
    }
    assert!(opened > ROUNDS / 2, "only {opened} damaged files got past the headers");
}
