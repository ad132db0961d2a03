# The model's score functions say the same in Go.
name: model
version: 1
title: A standard small enough to score by hand
bands:
  - {name: pass, from: 60, level: pass}
  - {name: fail, from: 0, level: fail}
items:
  - {code: height, name: Height, name_zh: 身高, unit: cm, min: 80, max: 250}
  - {code: weight, name: Weight, name_zh: 体重, unit: kg, min: 14, max: 200}
  - {code: standing_long_jump, name: Standing long jump, name_zh: 立定跳远, unit: cm, better: higher, min: 50, max: 400}
  - {code: bmi, name: BMI, name_zh: 体重指数, unit: kg/m², bmi: {height: height, weight: weight}}
groups:
  - sexes: [M, F]
    grades: [7]
    weights: {bmi: 30, standing_long_jump: 70}
    ranges:
      bmi: [{band: normal, up_to: 21, score: 100}, {band: overweight, score: 50}]
    scores:
      standing_long_jump: {100: 210, 60: 190, 20: 170}
  - sexes: [M, F]
    grades: [8]
    weights: {bmi: 30, standing_long_jump: 70}
    ranges:
      bmi: [{band: normal, up_to: 21, score: 100}, {band: overweight, score: 50}]
    scores:
      standing_long_jump: {100: 220, 60: 200, 20: 180}
