//! All that a host can read from a field, with bodies named by their position in `bodies()`.

use std::fmt::Debug;

use anyhow::{Result, bail, ensure};
use talus::soil::{Field, Format, Options, Pair, Pose, Ray, Rect, SurfaceMesh, Up, Vertex};

use super::meshes::closed_volume;
use crate::soil_support::player::Dice;

/// The point at a column and row, and a height in metres, in the host's axes.
pub fn point_at(options: &Options, [column, row]: [f64; 2], height: f64) -> [f64; 3] {
    let [x, y] = [options.origin[0] + column * options.cell_size, options.origin[1] + row * options.cell_size];
    upright(options, [x, y, height])
}

/// A vector whose third part is vertical, in the host's axes.
pub fn upright(options: &Options, [x, y, z]: [f64; 3]) -> [f64; 3] {
    if options.up == Up::Y { [x, z, y] } else { [x, y, z] }
}

/// Large enough that some tiles are not even next to the [`window`], and so are never made.
pub const SPARSE_SIZE: [u32; 2] = [270, 200];

/// The corner of a field in which the tests work and look, which is all of a small one.
pub fn window(options: &Options) -> Rect {
    Rect::new(0, 0, options.size[0].min(170), options.size[1].min(110))
}

/// Equal to the bit, with every NaN alike.
pub fn is_same(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}

/// A reading too large to keep as text.
struct Table {
    name: String,
    row_length: usize,
    numbers: Vec<f64>,
}

#[derive(Default)]
pub struct View {
    tables: Vec<Table>,
    texts: Vec<(String, String)>,
}

impl View {
    /// `seed` picks the places of the reads that cannot cover the whole field.
    pub fn of(field: &Field, seed: u64) -> Result<Self> {
        let mut view = Self::default();
        // Snapshots leave the threads out.
        let mut options = field.options().clone();
        options.threads = 1;
        view.text("options", options);
        view.text("materials", field.materials().collect::<Vec<_>>());
        view.text("grid and instruction set", (field.grid(), field.instruction_set()));
        view.text("the far corner", field.strata(field.grid().width - 1, field.grid().height - 1));
        view.text("totals", field.totals());
        view.text("masses", field.masses().collect::<Vec<_>>());
        view.text("composition", field.composition(window(field.options())));
        view.read_parcels(field);
        view.read_columns(field)?;
        view.read_bodies(field)?;
        view.read_probes(field, &mut Dice::new(seed))?;
        Ok(view)
    }

    /// Fails with every reading that differs, and the first place where it does.
    pub fn ensure_same(&self, other: &Self) -> Result<()> {
        ensure!(self.tables.len() == other.tables.len(), "the number of bodies differs");
        let tables = self.tables.iter().zip(&other.tables).filter_map(|(ours, theirs)| ours.difference(theirs));
        let texts = self.texts.iter().zip(&other.texts).filter(|(ours, theirs)| ours != theirs);
        let texts = texts.map(|((name, ours), (_, theirs))| format!("{name}: {ours} against {theirs}"));
        let differences: Vec<_> = tables.chain(texts).collect();
        if let [first, rest @ ..] = &differences[..] {
            let names: Vec<_> = rest.iter().filter_map(|line| line.split([':', '[']).next()).map(str::trim).collect();
            bail!("{first}\n    also different: {names:?}");
        }
        Ok(())
    }

    fn text(&mut self, name: impl Into<String>, value: impl Debug) {
        self.texts.push((name.into(), format!("{value:?}")));
    }

    fn table(&mut self, name: impl Into<String>, row_length: usize, numbers: impl IntoIterator<Item = f64>) {
        self.tables.push(Table { name: name.into(), row_length, numbers: numbers.into_iter().collect() });
    }

    fn mesh(&mut self, name: &str, mesh: SurfaceMesh) {
        let row = |it: &Vertex| {
            let ([x, y, z], [a, b, c]) = (it.position, it.normal);
            [x, y, z, a, b, c, it.material.into(), u8::from(it.disturbed).into()]
        };
        let vertices = mesh.vertices.iter().map(row).collect::<Vec<_>>().into_flattened();
        self.table(format!("{name}'s vertices [position, normal, material, disturbed]"), 8, vertices);
        self.table(format!("{name}'s triangles"), 3, mesh.triangles.as_flattened().iter().map(|&it| it.into()));
    }

    fn read_parcels(&mut self, field: &Field) {
        let rows = field.parcels().flat_map(|it| {
            [it.id as f64, it.volume, it.radius, it.material.into()].into_iter().chain(it.position).chain(it.velocity)
        });
        self.table("parcels [id, volume, radius, material, position, velocity]", 10, rows);
    }

    fn read_columns(&mut self, field: &Field) -> Result<()> {
        let window = window(field.options());
        let (width, ids) = (window.width as usize, field.bodies().collect::<Vec<_>>());
        self.table("heights", width, field.heights(window)?);
        self.mesh("the terrain", field.terrain_mesh(window)?);
        let mut compaction = vec![0.0; window.samples()];
        field.read_compaction(window, |x, y, metres| compaction[y as usize * width + x as usize] = metres)?;
        self.table("compaction", width, compaction);
        let (mut planes, mut layers) = ([(); 5].map(|()| Vec::with_capacity(window.samples())), Vec::new());
        for (x, y) in (0..window.height).flat_map(|y| (0..window.width).map(move |x| (x, y))) {
            let it = field.strata(x, y)?;
            let values = [it.height, it.floor, it.bedrock, it.bank_material.into(), it.loose_material.into()];
            planes.iter_mut().zip(values).for_each(|(plane, value)| plane.push(value));
            for (layer, owner) in field.layers(x, y)? {
                let owner = ids.iter().position(|&id| Some(id) == owner).map_or(-1.0, |position| position as f64);
                layers.extend([x.into(), y.into(), layer.bottom, layer.top, layer.soil, layer.material.into(), owner]);
            }
        }
        let mut materials = vec![[0.0; 2]; planes[0].len()];
        field.read_materials(window, |x, y, bank, loose| {
            materials[y as usize * width + x as usize] = [bank.into(), loose.into()]
        })?;
        let heights = field.heights(window)?;
        let is_terrain = |at: usize| heights[at] == planes[0][at];
        ensure!(
            (0..).zip(materials).all(|(at, read)| !is_terrain(at) || read == [planes[3][at], planes[4][at]]),
            "read_materials differs from strata"
        );
        for (name, plane) in ["height", "floor", "bedrock", "bank_material", "loose_material"].iter().zip(planes) {
            self.table(format!("strata.{name}"), width, plane);
        }
        self.table("layers [x, y, bottom, top, soil, material, body]", 7, layers);
        Ok(())
    }

    fn read_bodies(&mut self, field: &Field) -> Result<()> {
        for (position, id) in field.bodies().enumerate() {
            self.text(format!("body {position}'s options"), (field.body_options(id)?, field.force_options(id)?));
            self.text(format!("body {position}'s pose"), field.pose(id)?);
            self.text(format!("body {position}'s load"), (field.load(id)?, field.load_composition(id)?));
            self.text(format!("body {position}'s forces"), field.forces(id)?);
            self.table(format!("body {position}'s triangles"), 9, field.body_triangles(id)?.flatten().flatten());
            let load = field.load_mesh(id)?;
            closed_volume(&load)?;
            self.mesh(&format!("body {position}'s load"), load);
            let columns = field.body_columns(id)?.flat_map(|it| {
                [it.bottom, it.top, it.surface].into_iter().flatten().chain([it.soil, it.material.into()])
            });
            self.table(format!("body {position}'s columns [bottom, top, surface, soil, material]"), 11, columns);
        }
        Ok(())
    }

    fn read_probes(&mut self, field: &Field, dice: &mut Dice) -> Result<()> {
        let (options, Rect { width, height, .. }) = (field.options(), window(field.options()));
        let mut anywhere = || point_at(options, [width, height].map(|size| dice.between(-1.0, size.into())), 2.0);
        let mut points = vec![anywhere(), anywhere(), anywhere()];
        // Few random points would meet a load.
        for id in field.bodies() {
            points.push(field.load(id)?.center);
        }
        let direction = upright(options, [dice.between(-1.0, 1.0), dice.between(-1.0, 1.0), -1.0]);
        let rays: Vec<_> = points.iter().map(|&origin| Ray { origin, direction, reach: 20.0 }).collect();
        let robot = Pose::at(points[points.len() - 1]);
        for with_loads in [false, true] {
            self.text("sample", field.sample(robot.position, with_loads));
            self.text("sample_many", field.sample_many(&points, with_loads)?.collect::<Vec<_>>());
            self.text("cast_rays", field.cast_rays(&rays, with_loads)?.collect::<Vec<_>>());
            self.table("height_patch", 5, field.height_patch(robot, [5, 4], 0.13, with_loads)?);
        }

        let rect = Rect::new(dice.below(width - 12), dice.below(height - 12), 12, 12);
        let (mut format, mut read, mut exported) = (Format::default(), Vec::new(), Vec::new());
        (format.coarsening, format.block, format.highest) = (1 + dice.below(3), 1 + dice.below(4), 0.2);
        field.read_heights(rect, |x, y, value| read.push((y, x, value)))?;
        let report = field.export(&[rect], &format, |x, y, value| exported.push((y, x, value)))?;
        self.text("export's report", (report, field.export_size(&format)?, field.export_rect(rect, &format)?));
        let mut patch = Vec::new();
        field.export_patch(field.export_rect(rect, &format)?, &format, |x, y, value| patch.push((y, x, value)))?;
        for (name, mut samples) in [("read_heights", read), ("export", exported), ("export_patch", patch)] {
            // No order is promised.
            samples.sort_by_key(|&(y, x, _)| (y, x));
            self.table(name, 3, samples.into_iter().flat_map(|(y, x, value)| [x.into(), y.into(), value]));
        }
        let pairs = (rect.x..rect.x + 12).map(|x| Pair { from: [x, rect.y], layer: None, to: [x, rect.y + 1] });
        self.text("check_pair", pairs.map(|pair| field.check_pair(pair)).collect::<Vec<_>>());
        Ok(())
    }
}

impl Table {
    fn difference(&self, other: &Self) -> Option<String> {
        let (name, ours, theirs) = (&self.name, &self.numbers, &other.numbers);
        if ours.len() != theirs.len() {
            let [ours, theirs] = [ours, theirs].map(|numbers| numbers.len() / self.row_length);
            return Some(format!("{name}: {ours} rows against {theirs}"));
        }
        let mut places = (0..ours.len()).filter(|&at| !is_same(ours[at], theirs[at]));
        let at = places.next()?;
        let (column, row, more) = (at % self.row_length, at / self.row_length, places.count());
        Some(format!("{name}: {} against {} in column {column} of row {row}, and {more} more", ours[at], theirs[at]))
    }
}
