//! `leapgrid-bindgen MODULE.wasm FOLDER NAME` does the work of `wasm-bindgen --target web`.
//!
//! That command brings a test runner, with a web server and TLS, and takes several times as long
//! to compile.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [module, folder, name] = &arguments[..] else {
        return Err("usage: leapgrid-bindgen MODULE.wasm FOLDER NAME".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?;
    bindgen.remove_name_section(true).remove_producers_section(true);
    Ok(bindgen.typescript(true).omit_default_module_path(true).generate(folder)?)
}
