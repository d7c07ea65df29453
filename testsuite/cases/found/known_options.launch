[count]
global = 1
n = 512
in = random(n)
out = zeros(1)

[vendor]
kernel.options = -D__VENDOR__
global = 1
n = 100
in = random(2 * n)
out = zeros(1)
