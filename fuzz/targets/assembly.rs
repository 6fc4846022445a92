#![no_main]

use sharpsight_metadata::{Assembly, Code};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (Ok(assembly), Ok(code)) =
        (Assembly::read_with_private(bytes.to_vec()), Code::read(bytes.to_vec()))
    else {
        return;
    };
    _ = (assembly.forwarders(), code.is_reference_assembly(), code.symbols(None));
    for index in 0..assembly.types().len() as u32 {
        _ = (assembly.spell_type(index), assembly.extension_blocks(index));
        assembly
            .members(index)
            .iter()
            .for_each(|member| _ = assembly.generics(index).spell_member("T", member));
        code.methods(index).iter().for_each(|method| _ = code.instructions(method));
    }
});
