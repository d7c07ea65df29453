[first]
kernel = first
global = 1
n = 5 | 100
in = random(n)
out = zeros(1)

[second]
kernel = second
global = 1
n = 5 | 100
in = random(n)
out = zeros(1)
