sum = in[n];
