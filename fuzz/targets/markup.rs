#![no_main]

use sharpsight_markup::{File, Presentation, Project};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for path in ["A.razor", "A.cshtml", "A.xaml"] {
        Project::new("App", Presentation::Wpf, vec![File { path, text }]).document(0, None);
    }
});
