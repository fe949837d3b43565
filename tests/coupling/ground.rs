//! A coupling's heightfields follow the terrain, and its checks of an engine's set-up.

use talus::{
    coupling::{Coupling, HeightfieldOptions, Prop, check_gravity, floor_ray},
    soil::{Field, Options, Rect, Up, Write},
};

fn level(up: Up) -> (Field, Coupling) {
    let (mut options, mut coupling) = (Options::new(81, 61, 0.1), Coupling::new());
    (options.up, options.origin, options.max_iterations) = (up, [-1.0, 2.0], 0);
    let field = Field::new(&options).unwrap();
    coupling.add_heightfield(&field, HeightfieldOptions::default()).unwrap();
    (field, coupling)
}

#[test]
fn only_the_samples_that_change_are_patched_until_the_range_is_left() {
    let (mut field, mut coupling) = level(Up::Z);
    let pit = Rect::new(40, 10, 3, 2);
    for (depth, is_new, range) in [(0.5, false, [-2.0, 2.0]), (2.5, true, [-4.5, 2.0])] {
        field.fill_heights(pit, Write::Edit, -depth).unwrap();
        coupling.update_ground(&mut field, &[]).unwrap();
        let ground = &coupling.heightfields()[0];
        assert_eq!((ground.is_new(), ground.range()), (is_new, range));
        assert_eq!(ground.patches(), [if is_new { field.grid() } else { pit }]);
        assert_eq!(ground.heights()[11 * 81 + 42], -depth as f32);
    }
    coupling.reset(&mut field, 0, None).unwrap();
    assert!(coupling.heightfields()[0].is_new() && coupling.heightfields()[0].heights().iter().all(|&it| it == 0.0));
}

#[test]
fn the_ground_does_not_rise_into_a_prop_until_that_has_gone() {
    for (up, min, max) in [(Up::Z, [0.05, 3.05, 0.1], [0.35, 3.25, 0.5]), (Up::Y, [0.05, 0.1, 3.05], [0.35, 0.5, 3.25])]
    {
        let (mut field, mut coupling) = level(up);
        field.fill_heights(field.grid(), Write::Edit, 0.3).unwrap();
        let mut low = |props: &[Prop]| {
            coupling.update_ground(&mut field, props).unwrap();
            let heights = coupling.heightfields()[0].heights().iter().enumerate();
            heights
                .filter(|it| *it.1 != 0.3)
                .map(|(index, &height)| (index % 81, index / 81, height))
                .collect::<Vec<_>>()
        };
        let under: Vec<_> = (10..=13).flat_map(|row| (10..=14).map(move |column| (column, row, 0.1))).collect();
        assert_eq!([low(&[Prop { min, max }]), low(&[Prop { min, max }]), low(&[])], [under.clone(), under, vec![]]);
    }
}

#[test]
fn a_fixed_range_that_is_left_and_a_set_up_that_cannot_work_are_named() {
    let (mut field, mut coupling) = level(Up::Y);
    let mut options = HeightfieldOptions::default();
    options.range = Some([-1.0, 1.0]);
    coupling.add_heightfield(&field, options).unwrap();
    field.fill_heights(Rect::new(0, 0, 2, 2), Write::Edit, 1.5).unwrap();
    let mut other = Field::new(&Options::new(5000, 9, 0.1)).unwrap();
    for (result, words) in [
        (coupling.update_ground(&mut field, &[]), "from 0 to 1.5 m"),
        (coupling.update_ground(&mut field, &[Prop { min: [1.0; 3], max: [0.0; 3] }]), "in props[0], max"),
        (coupling.update_ground(&mut other, &[]), "of another size"),
        (coupling.add_heightfield(&other, HeightfieldOptions::default()).map(drop), "`coarsening`"),
        (check_gravity(&field, [0.0, 0.0, -9.81]), "option `up`"),
        (check_gravity(&field, [0.0, -1.62, 0.0]), "option `gravity`"),
    ] {
        assert!(result.as_ref().is_err_and(|error| error.to_string().contains(words)), "{result:?}");
    }
    [[0.0; 3], [0.0, -10.0, 0.0], [3.0, -9.3, 0.0]].into_iter().for_each(|it| check_gravity(&field, it).unwrap());
    assert_eq!(floor_ray(&field, [1.0, 7.0, 4.0]), Ok(Some([[1.0, 0.02, 4.0], [1.0, -0.02, 4.0]])));
    assert_eq!(floor_ray(&field, [-5.0, 7.0, 4.0]), Ok(None));
}
