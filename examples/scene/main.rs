//! Plays a scene file through the library's public interface, and prints its figures as JSON.

mod ascii_grid;
mod files;
#[cfg(test)]
mod grid_tests;
#[cfg(test)]
mod mesh_tests;
mod no_data;
mod picture;
mod scene;
mod units;

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use image::{
    Delay, Frame,
    codecs::gif::{GifEncoder, Repeat},
};
use indicatif::{ProgressBar, ProgressStyle};
use picture::Camera;
use scene::{Scene, Start, Track};
use serde_json::{Map, Value, json};
use talus::soil::{self, BodyOptions, Field, InstructionSet, Material, Preset, Rect};

/// Plays a scene: settles its terrain, or moves its bodies through their poses. The last line printed is JSON.
#[derive(Parser)]
struct Arguments {
    /// The scene's JSON file.
    file: PathBuf,
    /// Whether the soil has momentum.
    #[arg(long, value_enum, ignore_case = true, default_value = "static")]
    model: Model,
    /// The seconds that each step stands for, since scenes give no times. The default is 0.01.
    #[arg(long, value_name = "SECONDS")]
    dt: Option<f64>,
    /// The order in which cells are relaxed.
    #[arg(long, value_enum, ignore_case = true, default_value = "sweep")]
    order: Order,
    /// The most threads that the multigrid order uses, or 0 for one on each core.
    #[arg(long, default_value_t = 1)]
    threads: u32,
    /// The same seed gives the same bits.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The widest instructions to use.
    #[arg(long, value_enum, ignore_case = true, default_value = "avx512")]
    instructions: Instructions,
    /// Makes the ground undisturbed bank of this material, with the scene's repose angle when loose.
    #[arg(long, value_enum, ignore_case = true)]
    bank: Option<Soil>,
    /// Works out every part of the soil's force on each body, and reads it after each step.
    #[arg(long)]
    forces: bool,
    /// Writes the final terrain as little-endian f32, x fastest, the lowest y first.
    #[arg(long, value_name = "OUT")]
    heights: Option<PathBuf>,
    /// Writes a shaded picture of the end.
    #[arg(long, value_name = "OUT.png")]
    picture: Option<PathBuf>,
    /// Writes an animation of a scene with poses.
    #[arg(long, value_name = "OUT.gif")]
    animation: Option<PathBuf>,
    #[command(flatten)]
    units: units::Units,
}

#[derive(Clone, Copy, ValueEnum)]
enum Model {
    Static,
    Dynamic,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    Sweep,
    Shuffled,
    Multigrid,
}

#[derive(Clone, Copy, ValueEnum)]
enum Instructions {
    Baseline,
    Avx2,
    Avx512,
}

#[derive(Clone, Copy, ValueEnum)]
enum Soil {
    Sand,
    Gravel,
    Loam,
    Clay,
    Regolith,
    FineSand,
    Road,
}

const DT: f64 = 0.01;
const FRAMES: usize = 100;
const BAR_STEPS: u64 = 1000;

impl Arguments {
    /// Refuses a flag that would do nothing.
    fn check_use(&self, scene: &Scene) -> Result<()> {
        let flags = [("--animation", self.animation.is_some()), ("--forces", self.forces), ("--dt", self.dt.is_some())];
        for (flag, is_given) in flags {
            ensure!(!is_given || scene.has_bodies(), "{flag} needs a scene with poses");
        }
        ensure!(self.threads <= 1 || matches!(self.order, Order::Multigrid), "--threads needs --order multigrid");
        Ok(())
    }

    fn adjust(&self, options: &mut soil::Options) {
        options.order = [soil::Order::Sweep, soil::Order::Shuffled, soil::Order::Multigrid][self.order as usize];
        options.model = [soil::Model::Static, soil::Model::Dynamic][self.model as usize];
        (options.seed, options.threads) = (self.seed, self.threads);
        options.instruction_set =
            [InstructionSet::Baseline, InstructionSet::Avx2, InstructionSet::Avx512][self.instructions as usize];
        if let Some(soil) = self.bank {
            let presets = [
                Preset::DrySand,
                Preset::Gravel,
                Preset::Loam,
                Preset::StiffClay,
                Preset::LunarRegolith,
                Preset::FineSand,
                Preset::Road,
            ];
            let mut material = Material::from(presets[soil as usize]);
            material.repose_angle = options.repose_angle;
            (options.materials, options.bank) = (vec![material], true);
        }
    }
}

/// The cubic metres below the starting terrain, and the lowest and highest terrain.
fn survey(field: &Field, start: &Start) -> Result<(f64, [f64; 2])> {
    let (step, mut cut, mut range) = (field.options().height_step, 0.0, [f64::INFINITY, f64::NEG_INFINITY]);
    field.read_heights(field.grid(), |x, y, height| {
        let depth = start(x, y) - height;
        if depth > 0.75 * step {
            cut += (depth / step - 1e-6).round();
        }
        range = [range[0].min(height), range[1].max(height)];
    })?;
    Ok((cut * field.options().cell_size.powi(2) * step, range))
}

/// Adds the cubic metres that neither the heights nor the loads show.
fn add_unseen_soil(field: &Field, figures: &mut Value) {
    let totals = field.totals();
    figures["flying"] = json!(totals.flying as f64 * totals.step_volume);
    figures["compacted"] = json!(totals.compacted as f64 * totals.step_volume);
}

fn settle(field: &mut Field) -> Result<Value> {
    let bar = ProgressBar::new(BAR_STEPS).with_style(ProgressStyle::with_template("{wide_bar} {msg}")?);
    let began = Instant::now();
    let report = field.settle(|progress| {
        bar.set_position((progress.share * BAR_STEPS as f64) as u64);
        bar.set_message(format!("{} iterations, {} cells active", progress.iterations, progress.active_cells));
        true
    })?;
    let spent = began.elapsed();
    bar.finish_and_clear();
    Ok(
        json!({"iterations": report.iterations, "settle_ms": spent.as_secs_f64() * 1e3, "equilibrium": report.equilibrium}),
    )
}

/// A slanted view of all that the bodies pass over.
fn follow(field: &Field, tracks: &[Track], start: &Start, pixels: u32) -> Result<Camera> {
    let (mut min, mut max) = (glam::DVec3::MAX, glam::DVec3::MIN);
    for track in tracks {
        let first = glam::DVec3::from(track.poses[0].position);
        let radius =
            field.body_triangles(track.body)?.flatten().fold(0.0, |far, corner| first.distance(corner.into()).max(far));
        let margin = glam::DVec3::new(1.6, 1.6, 0.3) * radius;
        for position in track.poses.iter().map(|pose| glam::DVec3::from(pose.position)) {
            (min, max) = (min.min(position - margin), max.max(position + margin));
        }
    }
    let (options, last) = (field.options(), glam::UVec2::from(field.options().size) - 1);
    let cell = |point: glam::DVec3| {
        ((point.truncate() - glam::DVec2::from(options.origin)) / options.cell_size).as_uvec2().min(last)
    };
    let (corner, size) = (cell(min), cell(max) - cell(min) + 1);
    let heights = [min.z.min(start(corner.x, corner.y)), max.z];
    Ok(Camera::new(field, Rect::new(corner.x, corner.y, size.x, size.y), heights, 1.0, pixels))
}

fn play(field: &mut Field, scene: &Scene, tracks: &[Track], start: &Start, arguments: &Arguments) -> Result<Value> {
    let steps = tracks.iter().map(|track| track.poses.len()).max().unwrap_or(0);
    for (name, &step) in &scene.marks {
        ensure!(step < steps, "mark {name:?} is at step {step}, and the scene has {steps} steps");
    }
    let mut film = None;
    if let Some(path) = &arguments.animation {
        let mut encoder =
            GifEncoder::new_with_speed(File::create(path).with_context(|| format!("cannot write {path:?}"))?, 20);
        encoder.set_repeat(Repeat::Infinite)?;
        film = Some((encoder, follow(field, tracks, start, 640)?));
    }
    let (bar, mut times, mut marks) = (ProgressBar::new(steps as u64), Vec::with_capacity(steps), Map::new());
    let mut peak_force = 0.0;
    for step in 0..steps {
        let began = Instant::now();
        for track in tracks {
            field
                .set_pose(track.body, track.poses[step.min(track.poses.len() - 1)])
                .with_context(|| format!("at step {step}"))?;
        }
        let report = field.step(arguments.dt.unwrap_or(DT))?;
        peak_force = glam::DVec3::from(field.forces(tracks[0].body)?.total.force).length().max(peak_force);
        times.push(began.elapsed());
        for (name, _) in scene.marks.iter().filter(|&(_, &at)| at == step) {
            let loads = tracks.iter().map(|track| Ok(field.load(track.body)?.volume)).collect::<Result<Vec<_>>>()?;
            let (cut, held, exported) = (survey(field, start)?.0, report.held, report.exported);
            let mut mark = json!({"payload": loads[0], "loads": loads, "cut": cut, "held": held, "exported": exported});
            add_unseen_soil(field, &mut mark);
            marks.insert(name.clone(), mark);
        }
        if let Some((encoder, camera)) = film.as_mut().filter(|_| step % steps.div_ceil(FRAMES) == 0) {
            encoder.encode_frame(Frame::from_parts(
                camera.draw(field, start)?,
                0,
                0,
                Delay::from_numer_denom_ms(70, 1),
            ))?;
        }
        bar.inc(1);
    }
    bar.finish_and_clear();
    times.sort();
    let micros = |time: Duration| time.as_secs_f64() * 1e6;
    let (mean, p99) = (micros(times.iter().sum()) / steps as f64, micros(times[(steps * 99).div_ceil(100) - 1]));
    Ok(json!({"steps": steps, "mean_us": mean, "p99_us": p99, "peak_force": peak_force, "marks": marks}))
}

fn write_heights(field: &Field, path: &PathBuf) -> Result<()> {
    let (mut file, grid) = (BufWriter::new(File::create(path)?), field.grid());
    for y in 0..grid.height {
        let row = field.heights(Rect::new(0, y, grid.width, 1))?;
        row.into_iter().try_for_each(|height| file.write_all(&(height as f32).to_le_bytes()))?;
    }
    Ok(file.flush()?)
}

fn run(arguments: &Arguments) -> Result<Value> {
    let scene = Scene::read(&arguments.file).with_context(|| format!("in {:?}", arguments.file))?;
    arguments.check_use(&scene)?;
    let (mut field, start) = scene.field(&arguments.units, |options| arguments.adjust(options))?;
    let tracks = scene.cast(&mut field, BodyOptions::default())?;
    for track in tracks.iter().filter(|_| arguments.forces) {
        field.set_force_options(track.body, soil::ForceOptions::default())?;
    }
    let slanted = (!tracks.is_empty()).then(|| follow(&field, &tracks, &start, 1100)).transpose()?;
    let before = field.totals();
    let mut figures = match tracks[..] {
        [] => settle(&mut field)?,
        _ => play(&mut field, &scene, &tracks, &start, arguments)?,
    };
    let (after, (cut, range)) = (field.totals(), survey(&field, &start)?);
    figures["volume_drift"] = json!(after.steps() - before.steps());
    figures["mass_drift"] = json!(after.mass.wrapping_sub(before.mass));
    (figures["cut"], figures["peak"]) = (json!(cut), json!(range[1]));
    add_unseen_soil(&field, &mut figures);
    figures["instructions"] = json!(format!("{:?}", field.instruction_set()).to_lowercase());
    if let Some(path) = &arguments.heights {
        write_heights(&field, path).with_context(|| format!("cannot write {path:?}"))?;
    }
    if let Some(path) = &arguments.picture {
        let camera = slanted.unwrap_or_else(|| Camera::new(&field, field.grid(), [0.0; 2], 0.0, 1000));
        camera.draw(&field, &start)?.save(path).with_context(|| format!("cannot write {path:?}"))?;
    }
    Ok(figures)
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(figures) => println!("{figures}"),
        Err(error) => {
            eprintln!("error: {error:#}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
