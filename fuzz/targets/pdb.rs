#![no_main]

use sharpsight_metadata::Pdb;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(pdb) = Pdb::read(bytes.to_vec()) else { return };
    pdb.documents().for_each(|document| _ = (pdb.path(document), pdb.source(document)));
    pdb.documents().for_each(|document| _ = pdb.checksum(document));
    _ = (pdb.options(), pdb.referenced_modules());
    (0..32).for_each(|method| _ = pdb.lines(method));
});
