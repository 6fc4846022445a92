#![no_main]

use sharpsight_project::{LoadOptions, load};
use sharpsight_vfs::{Overlay, Vfs};

// The input stands wherever an expression can: as a value, a condition and an item.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    let properties = format!(
        r#"<PropertyGroup><A>a;b.c</A><B>{text}</B><C Condition="{text}">$(B)</C></PropertyGroup>"#
    );
    let items =
        format!(r#"<ItemGroup><I Include="$(A)" M="m" /><Compile Include="{text}" /></ItemGroup>"#);
    let mut files = Overlay::default();
    files.write("/app/A.csproj", format!("<Project>{properties}{items}</Project>"));
    _ = load(
        &Vfs::in_memory(files),
        "/app/A.csproj".as_ref(),
        &LoadOptions { no_sdk: true, ..LoadOptions::default() },
    );
});
