//! Every row of a table of source and neighbour pairs, through the rule and through a field.
//! `TALUS_PAIR_CASES=FILE` names another table.

use std::{env, fs, path::PathBuf};

use serde::Deserialize;
use talus::soil::{
    self, Field, Options, Pair,
    rule::{self, Column, Layer, Source},
};

#[derive(Debug, Deserialize)]
struct Case {
    source: String,
    limit: i32,
    source_base: i32,
    source_top: i32,
    terrain: i32,
    layers: usize,
    low_bottom: i32,
    low_top: i32,
    low_soil: i32,
    high_bottom: i32,
    high_top: i32,
    high_soil: i32,
    status: u8,
    new_source_top: i32,
    new_terrain: i32,
    new_low_soil: i32,
    new_high_soil: i32,
}

impl Case {
    fn source(&self) -> Source {
        match self.source.as_str() {
            "terrain" => Source::terrain(self.source_top),
            "body" => Source::on_layer(self.source_base, self.source_top - self.source_base),
            other => panic!("a source is terrain or body, not {other:?}"),
        }
    }

    fn column(&self, terrain: i32, low_soil: i32, high_soil: i32) -> Column {
        let low = Layer { bottom: self.low_bottom, top: self.low_top, soil: low_soil };
        let high = Layer { bottom: self.high_bottom, top: self.high_top, soil: high_soil };
        Column { terrain, layers: [low, high][..self.layers].to_vec() }
    }

    fn before(&self) -> Column {
        self.column(self.terrain, self.low_soil, self.high_soil)
    }

    fn after(&self) -> (u8, i32, Column) {
        (self.status, self.new_source_top, self.column(self.new_terrain, self.new_low_soil, self.new_high_soil))
    }
}

fn cases() -> Vec<Case> {
    let own = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/cases/avalanche_pairs.csv");
    let path = env::var_os("TALUS_PAIR_CASES").map_or_else(own, PathBuf::from);
    let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("cannot read {path:?}: {error}")).to_lowercase();
    let mut table = csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(text.as_bytes());
    let header = table.headers().unwrap().clone();
    let rows = table.records().map(Result::unwrap).filter(|row| row.iter().any(|cell| !cell.is_empty()));
    let cases: Vec<Case> =
        rows.map(|row| row.deserialize(Some(&header)).unwrap_or_else(|error| panic!("{error}"))).collect();
    assert!(!cases.is_empty(), "{path:?} has no cases");
    cases
}

#[test]
fn the_rule_gives_every_row() {
    for case in cases() {
        let (mut source, mut neighbour) = (case.source(), case.before());
        let verdict = rule::check(source, &neighbour, case.limit);
        rule::apply(verdict, &mut source, &mut neighbour);
        assert_eq!((verdict.status, source.top, neighbour), case.after(), "{case:?}");
    }
}

/// A running field takes a limit of 0 as 1, so such rows are the rule's alone.
#[test]
fn a_field_gives_every_row() {
    for case in cases().into_iter().filter(|case| case.limit > 0) {
        let mut options = Options::new(2, 1, 1.0);
        (options.height_step, options.repose_angle) = (1.0, f64::from(case.limit).atan());
        let (source, neighbour) = (case.source(), case.before());
        let own = source.base.map(|base| Layer { bottom: base - 1, top: base, soil: source.soil });
        let terrain = [own.map_or(source.top, |layer| layer.bottom), neighbour.terrain];
        let mut field = Field::from_fn(&options, |x, _| terrain[x as usize].into()).unwrap();
        for (x, layers) in [(0, own.as_slice()), (1, &neighbour.layers)] {
            let in_metres = |it: &Layer| soil::Layer {
                bottom: it.bottom.into(),
                top: it.top.into(),
                soil: it.soil.into(),
                material: 0,
            };
            field.set_layers(x, 0, &layers.iter().map(in_metres).collect::<Vec<_>>()).unwrap();
        }
        let pair = Pair { from: [0, 0], layer: own.map(|_| 0), to: [1, 0] };
        let status = field.check_pair(pair).unwrap();
        assert_eq!(field.move_pair(pair), Ok(status));
        let [from, to] = [0, 1].map(|x| {
            let layers = field.layers(x, 0).unwrap().map(|(it, _)| Layer {
                bottom: it.bottom as i32,
                top: it.top as i32,
                soil: it.soil as i32,
            });
            Column { terrain: field.strata(x, 0).unwrap().height as i32, layers: layers.collect() }
        });
        let top = from.layers.first().map_or(from.terrain, |layer| layer.top + layer.soil);
        assert_eq!((status, top, to), case.after(), "{case:?}");
    }
}
