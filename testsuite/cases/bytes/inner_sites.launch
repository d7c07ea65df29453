[rows]
kernel = rows
global = 1
n = 5 | 100
pitch = 11
in = random(n * pitch)
out = zeros(1)

[rows_and_tags]
kernel = rows_and_tags
global = 1
n = 5 | 100
pitch = 11
in = random(n * pitch)
tags = random(n * pitch)
out = zeros(1)

[wrapped]
kernel = wrapped
global = 1
n = 5 | 100
in = random(n)
out = zeros(1)
