//! The table of ASCII grids that `python/tests/test_ascii_grids.py` gives to `talus settle`.

use std::{collections::BTreeMap, env, fs, path::Path, process};

use clap::Parser;
use serde::Deserialize;

use crate::{Arguments, ascii_grid::Raster};

#[derive(Deserialize)]
struct Table {
    grid: String,
    heights: Vec<f64>,
    systems: BTreeMap<String, String>,
    cases: BTreeMap<String, Case>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    edits: Vec<(String, String)>,
    utf16: bool,
    prj: Option<String>,
    band: Option<String>,
    flags: String,
    refused: Option<String>,
    runner_refuses: Option<String>,
    cell: Option<f64>,
    corner: Option<[f64; 2]>,
    scale: Option<f64>,
    offset: f64,
    cells: BTreeMap<usize, Option<f64>>,
}

fn read(table: &Table, case: &Case, folder: &Path) -> anyhow::Result<Raster> {
    let text = case.edits.iter().fold(table.grid.clone(), |text, (old, new)| text.replace(old, new));
    let bytes = if case.utf16 { text.encode_utf16().flat_map(u16::to_le_bytes).collect() } else { text.into_bytes() };
    fs::create_dir_all(folder)?;
    fs::write(folder.join("in.asc"), bytes)?;
    if let Some(name) = &case.prj {
        fs::write(folder.join("in.prj"), &table.systems[name])?;
    }
    if let Some(band) = &case.band {
        let text = format!("<PAMDataset><PAMRasterBand band=\"1\">{band}</PAMRasterBand></PAMDataset>");
        fs::write(folder.join("in.asc.aux.xml"), text)?;
    }
    let arguments = Arguments::parse_from(["scene", "in.json"].into_iter().chain(case.flags.split_whitespace()));
    let raster = arguments.units.read(&folder.join("in.asc"));
    fs::remove_dir_all(folder)?;
    raster
}

#[test]
fn every_grid_is_judged_as_talus_settle_judges_it() {
    let table: Table = serde_json::from_str(include_str!("../../tests/cases/ascii_grids.json")).unwrap();
    let folder = env::temp_dir().join(format!("talus-grids-{}", process::id()));
    let is_close = |found: f64, wanted: f64| (found - wanted).abs() <= 1e-5 * wanted.abs();
    for (name, case) in &table.cases {
        let found = read(&table, case, &folder).map_err(|error| format!("{error:#}"));
        if let Some(words) = case.refused.as_ref().or(case.runner_refuses.as_ref()) {
            let message = found.err().unwrap_or_default();
            assert!(message.contains(words), "{name}: {message:?}");
            continue;
        }
        let raster = found.unwrap_or_else(|message| panic!("{name}: {message}"));
        assert!(is_close(raster.cell_size, case.cell.unwrap_or(2.0)), "{name}: {}", raster.cell_size);
        for (centre, corner) in raster.origin.into_iter().zip(case.corner.unwrap_or([250_000.0, 2_000_000.0])) {
            assert!((centre / raster.cell_size - 0.5 - corner).abs() < 0.01, "{name}: {:?}", raster.origin);
        }
        assert_eq!((raster.size, raster.heights.len()), ([6, 3], table.heights.len()), "{name}");
        let from_north = raster.heights.chunks(6).rev().flatten();
        for (index, (&found, &stored)) in from_north.zip(&table.heights).enumerate() {
            let stored = case.cells.get(&index).copied().unwrap_or(Some(stored));
            let wanted = stored.map(|stored| stored * case.scale.unwrap_or(1.0) + case.offset);
            assert!(wanted.map_or(found.is_nan(), |it| is_close(found, it)), "{name}: cell {index} is {found}");
        }
    }
}

#[test]
fn what_would_do_nothing_is_refused() {
    let folder = env::temp_dir().join(format!("talus-scenes-{}", process::id()));
    fs::create_dir_all(&folder).unwrap();
    for name in ["in.asc", "masked.asc", "masked.asc.msk"] {
        fs::write(folder.join(name), "ncols 2 nrows 1 xllcorner 0 yllcorner 0 cellsize 1 3 3").unwrap();
    }
    let (flat, file) = (r#""cells": [3, 3], "cell_size": 1"#, r#""terrain": {"file": "in.asc"}"#);
    for (keys, flags, words) in [
        (flat, "--z-unit 2", "need a terrain file"),
        (flat, "--forces", "--forces needs"),
        (flat, "--dt 0.1", "--dt needs"),
        (flat, "--threads 2", "--order multigrid"),
        (&format!(r#"{flat}, "marks": {{"end": 0}}"#), "", "marks need"),
        (&format!(r#"{file}, "cell_size": 2"#), "", "leave out"),
        (&format!(r#"{file}, "cells": [1, 2]"#), "", "leave out"),
        (&file.replace("in.asc", "masked.asc"), "", ".msk"),
    ] {
        let scene = folder.join("in.json");
        fs::write(&scene, format!("{{{keys}}}")).unwrap();
        let arguments = ["scene", scene.to_str().unwrap()].into_iter().chain(flags.split_whitespace());
        let message = format!("{:#}", crate::run(&Arguments::parse_from(arguments)).unwrap_err());
        assert!(message.contains(words), "{keys} {flags}: {message}");
    }
    fs::remove_dir_all(folder).unwrap();
}
