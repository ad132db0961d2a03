# cn-2014, with the eight vision values that schools below university report. They earn no score.
# Acuity is on the 5-point logarithmic scale. Sphere and cylinder are in dioptres.
# Deployments store this version, so a change to it needs a new version number.
name: cn-2014-vision
version: 1
title: 国家学生体质健康标准（2014年修订，含视力）
extends: cn-2014@1
items:
  - {code: acuity_left, name: Left unaided acuity, name_zh: 左眼裸眼视力, unit: log, min: 3, max: 5.3, zero_below_min: true, expected_grades: {from: 1, to: 12}}
  - {code: sphere_left, name: Left sphere, name_zh: 左眼屈光球镜S, unit: D, min: -30, max: 30, expected_grades: {from: 1, to: 12}}
  - {code: cylinder_left, name: Left cylinder, name_zh: 左眼屈光柱镜C, unit: D, min: -15, max: 15, expected_grades: {from: 1, to: 12}}
  - {code: axis_left, name: Left axis, name_zh: 左屈光轴位A, unit: deg, min: 0, max: 180, whole: true, expected_grades: {from: 1, to: 12}}
  - {code: acuity_right, name: Right unaided acuity, name_zh: 右眼裸眼视力, unit: log, min: 3, max: 5.3, zero_below_min: true, expected_grades: {from: 1, to: 12}}
  - {code: sphere_right, name: Right sphere, name_zh: 右眼屈光球镜S, unit: D, min: -30, max: 30, expected_grades: {from: 1, to: 12}}
  - {code: cylinder_right, name: Right cylinder, name_zh: 右眼屈光柱镜C, unit: D, min: -15, max: 15, expected_grades: {from: 1, to: 12}}
  - {code: axis_right, name: Right axis, name_zh: 右屈光轴位A, unit: deg, min: 0, max: 180, whole: true, expected_grades: {from: 1, to: 12}}
