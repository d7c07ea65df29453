[edges]
kernel.options = -DAPART | -DIN_PLACE
global = 1
n = 100
in = random(n + 1)
out = zeros(n)
