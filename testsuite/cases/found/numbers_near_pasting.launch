[edges]
kernel.options = -DWIDTH=4 -DGAIN=2 | -DWIDTH=4 -DGAIN=2.5f | -DWIDTH=2 -DGAIN=(int)3
global = 1
n = 100
in = random(n)
out = zeros(1)
