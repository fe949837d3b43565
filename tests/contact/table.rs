//! The figures that `docs/images/plot_contact.py` draws.

use std::{fmt::Write, fs, path::Path};

use super::sweep::{Case, is_full};

#[derive(Default)]
pub struct Table(String);

impl Table {
    pub fn add(&mut self, group: &[Case], values: &[f64]) {
        for (Case { body, soil, rate, cell, heading }, value) in group.iter().zip(values) {
            writeln!(self.0, "{},{},{rate},{cell},{heading},{value}", body.name, soil.name).unwrap();
        }
    }

    /// Only the full sweep writes, so that a quick run cannot replace its figures.
    pub fn save(self, name: &str) {
        if is_full() {
            let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("contact");
            fs::create_dir_all(&folder).unwrap();
            let text = format!("body,soil,rate_hz,cell_m,heading_deg,value\n{}", self.0);
            fs::write(folder.join(name).with_extension("csv"), text).unwrap();
        }
    }
}
