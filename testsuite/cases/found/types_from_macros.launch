[count]
kernel.options = -DT=uchar -DSPACE=__global
global = 1
n = 512
in = random(n)
more = random(n)
out = zeros(1)

[others]
kernel.options = -DT=float2 -DSPACE=__global | -DT=uchar -DSPACE=__constant | -DT=uchar -DSPACE=__global -DPAIR=short
global = 1
n = 100
in = random(n)
more = random(n)
out = zeros(1)
