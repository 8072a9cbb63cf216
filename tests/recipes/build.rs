//! Writes the code of each recipe, and of each step of the guide, to a file named after its heading,
//! for the tests to include.

use std::path::Path;
use std::{env, fs};

const PAGES: [&str; 2] =
    [include_str!("../../docs/recipes.md"), include_str!("../../docs/guide.md")];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Cargo knows by itself that this script depends on the pages.
    println!("cargo::rerun-if-changed=Cargo.toml");
    let folder = env::var("OUT_DIR")?;
    for section in PAGES.iter().flat_map(|page| page.split("\n## ").skip(1)) {
        let heading = section.lines().next().unwrap_or_default();
        let blocks = section.split("```rust").skip(1);
        let code: String = blocks.filter_map(|block| block.split("```").next()).collect();
        // Rustdoc needs that line in a recipe that has a `mod`.
        let code = code.replace("# fn main() {}", "");
        fs::write(Path::new(&folder).join(format!("{heading}.rs")), code)?;
    }
    Ok(())
}
