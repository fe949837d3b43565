//! Pools that have grains of the host's own, or a density of their own, or that are not the exchange's.

use talus::{
    exchange::{Exchange, GrainState},
    sleep::Grain,
    soil::{Field, Material, Options, Preset},
};

use super::rig::{DT, Rig, ball, field, options};

fn refusal(rig: &mut Rig) -> String {
    let before = (rig.field.save().unwrap(), rig.pool.grains.clone());
    let error = rig.exchange.update(&mut rig.field, &mut rig.pool, &[ball(2.0, 2.0, 0.0)], DT).unwrap_err();
    assert!((rig.field.save().unwrap(), rig.pool.grains.clone()) == before);
    error.to_string()
}

#[test]
fn the_host_s_own_grains_are_never_changed_or_taken_for_soil() {
    // One rests in the window's way, one is fixed there, one flies off the field, and one is lost.
    let own = [([1.0, 2.0, 0.0], false), ([1.1, 2.0, -0.05], true), ([-9.0, 2.0, 1.0], false), ([1e300; 3], false)];
    let own = own.map(|(position, fixed)| Grain { position, fixed, radius: 0.02, ..Grain::default() });
    let [mut rig, mut plain] = [0; 2].map(|_| Rig::new(field(|_, _| 0.0), &options()));
    for count in [1, 4, 2] {
        rig.pool.grains = own[..count].to_vec();
        for x in [1.0, 1.2, 2.5] {
            rig.plough(x);
            plain.plough(x);
            assert!(rig.pool.grains[..count] == own[..count] && rig.pool.grains[count..] == plain.pool.grains);
        }
        rig = rig.restored();
        let hosts = rig.exchange.grain_states().map(|state| state == GrainState::Host);
        assert!(hosts.eq((0..rig.pool.grains.len()).map(|index| index < count)));
        rig.release();
        plain.release();
        assert!(rig.pool.grains == own[..count] && rig.field.save().unwrap() == plain.field.save().unwrap());
    }
}

#[test]
fn grains_that_another_exchange_left_in_the_pool_are_refused() {
    let mut rig = Rig::new(field(|_, _| 0.0), &options());
    rig.plough(2.0);
    rig.exchange = Exchange::new(&rig.field, &options()).unwrap();
    assert!(refusal(&mut rig).contains("grains that another exchange made"));
    rig.pool.grains.clear();
    rig.plough(2.0);
    rig.release();
}

#[test]
fn a_pool_of_another_moment_is_refused_even_if_it_has_as_many_grains() {
    let mut rig = Rig::new(field(|_, _| 0.0), &options());
    rig.plough(1.0);
    let (early, count) = (rig.exchange.save().unwrap(), rig.pool.grains.len());
    rig.plough(2.0);
    rig.exchange = Exchange::restore(&early).unwrap();
    rig.pool.grains.resize(count + 1, Grain::default());
    assert!(refusal(&mut rig).starts_with("the pool's count"));
    rig.pool.grains.pop();
    assert!(refusal(&mut rig).contains("at the same moment") && rig.exchange.attach(&mut rig.pool).is_err());
    assert_eq!(Rig::mass_alone(&rig.field), rig.start);
}

#[test]
fn a_pool_that_takes_no_masses_is_booked_at_its_own_density_or_refused() {
    let rig = |has_sand: bool, option: f64, own_density: f64| {
        let (mut site, mut options) = (Options::new(101, 101, 0.04), options());
        site.materials.extend(has_sand.then_some(Material::from(Preset::DrySand)));
        options.density = option;
        let mut rig = Rig::new(Field::new(&site).unwrap(), &options);
        rig.pool.own_density = Some(own_density);
        rig
    };
    let mut too_light = rig(true, 0.0, 1600.0);
    let (why, suits) = (refusal(&mut too_light), too_light.exchange.options().density.round());
    assert!(why.starts_with("the exchange's density") && why.contains(&format!("{suits} kg/m^3")), "{why}");
    for (mut rig, booked) in
        [(rig(false, 0.0, 1600.0), 1600.0), (rig(true, 0.0, suits), suits), (rig(true, 2000.0, 1600.0), 2000.0)]
    {
        rig.plough(2.0);
        assert_eq!(rig.exchange.options().density, booked);
        rig.release();
    }
}
