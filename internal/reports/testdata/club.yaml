# A standard that shares no item, band name or weight with cn-2014.
name: club
version: 1
title: Athletics club
bonus_cap: 10
band_decimals: 0
bands:
  - {name: platinum, from: 95, level: excellent}
  - {name: gold, from: 85, level: excellent}
  - {name: silver, from: 70, level: good}
  - {name: bronze, from: 45, level: pass}
  - {name: none, from: 0, level: fail}
items:
  - {code: plank, unit: s, better: higher, min: 0, max: 300}
  - {code: agility, unit: s, better: lower, min: 8, max: 20}
  - {code: balance, unit: cm, min: -20, max: 20}
groups:
  - sexes: [M, F]
    grades: [5, 8, 13]
    weights: {plank: 45, agility: 30, balance: 25}
    scores:
      plank: {100: 220, 87.5: 170, 72: 120, 50: 60, 20: 20}
      agility: {100: 10, 75: 13, 45: 16}
    bonuses:
      plank: {5: 20, 10: 50}
    ranges:
      balance:
        - {band: left, up_to: -8, score: 40}
        - {band: centred, up_to: 8, score: 100}
        - {band: right, score: 40}
