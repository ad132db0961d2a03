# A made-up standard for a sports club. docs/administrators/standards.md describes the format.
name: club
version: 1
title: Club fitness badge
bonus_cap: 5
band_decimals: 0 # a total of 79.5 is rounded to 80 before its band is found
bands:
  - {name: gold, from: 80, level: excellent}
  - {name: silver, from: 50, level: pass}
  - {name: none, from: 0, level: fail}
stages: [{from: 5, to: 6}]
items:
  - {code: plank, name: Plank hold, unit: s, better: higher, min: 0, max: 900}
  - {code: agility_run, name: Agility run, aliases: [slalom], unit: s, better: lower, min: 8, max: 60}
  - {code: resting_pulse, name: Resting pulse, unit: count, min: 30, max: 200}
groups:
  - sexes: [M, F]
    grades: [5, 6]
    weights: {plank: 50, agility_run: 37.5, resting_pulse: 12.5}
    scores: # maps points to the value that earns them
      plank: {100: 120, 75: 80, 50: 45}
      agility_run: {100: 15, 75: 17.5, 50: 20}
    bonuses: # maps bonus points to the margin by which a value must beat the best threshold
      plank: {2: 30, 6: 60}
    ranges:
      resting_pulse:
        - {band: calm, up_to: 85, score: 100}
        - {band: raised, score: 40}
