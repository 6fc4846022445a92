//! What the embedded API costs a new process. Each step can be timed only once, since its result is
//! kept.

use std::time::Instant;

use sharpsight_metadata::embedded::{Framework, Pack, assemblies};

fn timed(what: &str, step: impl FnOnce() -> usize) {
    let start = Instant::now();
    let count = step();
    println!("{:>9.3} ms  {count} {what}", start.elapsed().as_secs_f64() * 1e3);
}

fn main() {
    let count_types = |pack| {
        assemblies(Framework::Net10, pack).iter().map(|assembly| assembly.types().len()).sum()
    };
    timed("name, which starts the interner", || ustr::ustr("x").len());
    timed("types of .NET 10", || count_types(Pack::NetCore));
    timed("types of ASP.NET Core 10", || count_types(Pack::AspNetCore));
    for name in ["List", "String", "Enumerable"] {
        let pack = assemblies(Framework::Net10, Pack::NetCore);
        let (assembly, index) = (pack.iter())
            .find_map(|assembly| {
                Some((assembly, assembly.types().iter().position(|entry| entry.name == name)?))
            })
            .expect("a well-known type");
        timed(&format!("members of {name}"), || assembly.members(index as u32).len());
    }
}
